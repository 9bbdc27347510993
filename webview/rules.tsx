import type { VNode } from 'preact';
import { isLooserLevel } from '../extension/common/decision';
import { baseName } from '../extension/common/paths';
import { visible } from '../extension/common/visible';
import { lockNote } from '../extension/presentation/locks';
import type { PolicyView } from '../extension/presentation/model';
import { LEVEL_WORDS } from '../extension/presentation/names';
import type { Mask, PanelState, RuleSwitch } from '../extension/presentation/panel-state';
import { liveSessions } from '../extension/presentation/views';
import { localize, run, send } from './host';
import { Countdown, Hint, Icon, IconButton, LinkButton, Note, Section } from './parts';
import { LevelSwitch, type Subject, folderSubjects, sessionSubjects, useSubject } from './subjects';
import { Checkbox } from './toolkit';

/** Review shows them all. */
const MOST_UNTRUSTED_LINES = 10;

export function Rules({ state }: { state: PanelState }): VNode {
  const [subject, chooser] = useSubject([...folderSubjects(state), ...sessionSubjects(state)]);
  if (!subject) return <Hint text={{ en: 'Open a folder to see its rules.', zh: '打开文件夹以查看其规则。' }} />;
  const masks = state.masks.filter(({ workspace }) => workspace === subject.view.workspace);
  return (
    <>
      {chooser}
      {'sessionKey' in subject.target && <LevelSwitch subject={subject} />}
      {subject.view.awaitingTrust.length > 0 && <AwaitingTrust lines={subject.view.awaitingTrust} />}
      {masks.length > 0 && <Masks masks={masks} />}
      <Switches subject={subject} switches={state.switches} />
      <Whitelist subject={subject} />
      <Grants state={state} />
      <div class="links">
        <LinkButton label={{ en: 'Open user policy', zh: '打开用户策略' }} onClick={() => run('openUserPolicy')} />
        <LinkButton
          label={{ en: 'Show effective policy', zh: '显示生效的策略' }}
          onClick={() => run('showEffectivePolicy')}
        />
      </div>
    </>
  );
}

function AwaitingTrust({ lines }: { lines: PolicyView['awaitingTrust'] }): VNode {
  const files = [...new Set(lines.map(({ file }) => file))];
  return (
    <Section title={{ en: 'Waiting for your trust', zh: '等待你的信任' }}>
      <Hint
        text={{
          en: 'These lines would loosen the guard, so they are not in force.',
          zh: '这些行会放宽防护，因此尚未生效。',
        }}
      />
      {files.map((file) => (
        <ul key={file} class="list">
          {lines
            .filter((line) => line.file === file)
            .slice(0, MOST_UNTRUSTED_LINES)
            .map(({ line, text }) => (
              <li class="row" title={visible(file)}>
                <Icon name="workspace-untrusted" />
                <div class="grow">
                  <code>{visible(text)}</code>
                  <div class="muted small">{visible(`${baseName(file)}:${line}`)}</div>
                </div>
              </li>
            ))}
          <li>
            <LinkButton
              label={{ en: 'Review the file…', zh: '审阅该文件…' }}
              onClick={() => send({ type: 'reviewTrust', file })}
            />
          </li>
        </ul>
      ))}
    </Section>
  );
}

function Masks({ masks }: { masks: Mask[] }): VNode {
  return (
    <Section title={{ en: 'Set here, over a policy file', zh: '此处的设置覆盖了策略文件' }}>
      <ul class="list">
        {masks.map(({ folder, key, value, file, fileValue }) => (
          <li key={key} class="row">
            <Icon name="layers" />
            <div class="grow">
              <code>{visible(`${key}: ${value}`)}</code>
              <div class="muted small" title={visible(file)}>
                {visible(
                  localize({ en: `${baseName(file)} says ${fileValue}`, zh: `${baseName(file)} 中为 ${fileValue}` }),
                )}
              </div>
            </div>
            <IconButton
              icon="discard"
              label={{ en: `Reset ${key}`, zh: `重置 ${key}` }}
              onClick={() => send({ type: 'resetOverride', folder, key })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Switches({ subject, switches }: { subject: Subject; switches: RuleSwitch[] }): VNode {
  return (
    <div class="switches" role="group" aria-label={localize({ en: 'Rules', zh: '规则' })}>
      {switches.map((each) => (
        <Switch key={each.title} subject={subject} {...each} />
      ))}
    </div>
  );
}

function Switch({
  subject: { target, view },
  rule,
  title,
  description,
  fromLevel,
}: RuleSwitch & { subject: Subject }): VNode {
  const isOn = !rule || view.rules[rule];
  const lock = isOn && rule ? lockNote(view, `rules.${rule}.enabled`) : undefined;
  const { en, zh } = LEVEL_WORDS[view.level].name;
  const idle = { en: `Not in force at the ${en} level`, zh: `在${zh}级别下不生效` };
  return (
    <Checkbox
      checked={isOn}
      onChange={
        rule && !lock
          ? (enabled) => send({ type: 'change', target, change: { setting: 'rule', rule, enabled } })
          : undefined
      }
    >
      <div>{title}</div>
      <div class="muted small">{description}</div>
      {lock && <Note icon="lock">{localize(lock)}</Note>}
      {isOn && isLooserLevel(view.level, fromLevel) && <div class="caution small">{localize(idle)}</div>}
    </Checkbox>
  );
}

function Whitelist({ subject: { target, view } }: { subject: Subject }): VNode {
  const add = { en: 'Add a folder', zh: '添加文件夹' };
  const lock = lockNote(view, 'rules.pathWhitelist.paths');
  return (
    <Section
      title={{ en: 'Whitelist', zh: '白名单' }}
      actions={
        <IconButton
          icon="add"
          label={add}
          disabled={lock !== undefined}
          onClick={() => send({ type: 'addFolder', target })}
        />
      }
    >
      {lock && <Note icon="lock">{localize(lock)}</Note>}
      <ul class="list">
        <li class="row" title={visible(view.workspace)}>
          <Icon name="root-folder" />
          <span class="grow">{visible(baseName(view.workspace))}</span>
          <span class="muted small">{localize({ en: 'workspace', zh: '工作区' })}</span>
        </li>
        {view.whitelist.map((path) => (
          <li key={path} class="row">
            <Icon name="folder" />
            <span class="grow">{visible(path)}</span>
            <IconButton
              icon="close"
              label={{ en: `Remove ${visible(path)}`, zh: `移除 ${visible(path)}` }}
              onClick={() => send({ type: 'change', target, change: { setting: 'whitelist', path, listed: false } })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Grants({ state: { snapshot, chatNames } }: { state: PanelState }): VNode {
  const grants = liveSessions(snapshot).flatMap((session) => session.grants.map((grant) => ({ session, ...grant })));
  const add = { en: 'Allow a rule for a while', zh: '暂时放行某条规则' };
  return (
    <Section
      title={{ en: 'Grants', zh: '授权' }}
      actions={<IconButton icon="add" label={add} onClick={() => run('allowForAWhile')} />}
    >
      {grants.length === 0 && (
        <Hint
          text={{
            en: 'What you allow for a session or for a while is listed here.',
            zh: '你在会话内或暂时允许的操作会列在这里。',
          }}
        />
      )}
      <ul class="list">
        {grants.map(({ session, id, label, expiresAt }) => (
          <li key={session.key + id} class="row">
            <Icon name={expiresAt ? 'watch' : 'unlock'} />
            <div class="grow">
              {visible(localize({ en: `Allow ${label.en}`, zh: `允许${label.zh}` }))}
              <div class="muted small">
                {chatNames[session.key]}
                {expiresAt && [' · ', <Countdown until={expiresAt} />]}
              </div>
            </div>
            <IconButton
              icon="close"
              label={{ en: 'Revoke', zh: '撤销' }}
              onClick={() => send({ type: 'revoke', grantId: id })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}
