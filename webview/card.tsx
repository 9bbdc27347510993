import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Localized } from '../extension/common/localized';
import { visible } from '../extension/common/visible';
import type { PanelState } from '../extension/presentation/panel-state';
import { excerpt } from '../extension/presentation/excerpt';
import { extentText, fileText, pathText } from '../extension/presentation/format';
import { OPERATION_NAMES } from '../extension/presentation/names';
import { isJustAPath, more, needsArguments, origin } from '../extension/presentation/prompt-text';
import type { Card, CardFile, SourcePart } from '../extension/guard/approvals/card';
import { Answers } from './card-answers';
import { language, localize, send } from './host';
import { Countdown, Icon, LinkButton } from './parts';

const MOST_UNCOMMITTED = 8;

/** Before and after the countdown. */
const TIMEOUT_WORDS: Record<Card['onTimeout'], [Localized, Localized]> = {
  deny: [
    { en: 'Denied in ', zh: '' },
    { en: '', zh: ' 后自动拒绝' },
  ],
  allow: [
    { en: 'Allowed in ', zh: '' },
    { en: '', zh: ' 后自动允许' },
  ],
};

export function Cards({ cards, uncommitted }: { cards: Card[]; uncommitted: PanelState['uncommitted'] }): VNode {
  const isWaiting = cards.length > 0;
  useEffect(() => {
    if (isWaiting) window.scrollTo(0, 0);
  }, [isWaiting]);
  return (
    <div class="cards" role="log" aria-label={localize({ en: 'Waiting for approval', zh: '等待审批' })}>
      {cards.map((card, position) => (
        <ApprovalCard key={card.id} card={card} position={position} uncommitted={uncommitted[card.id]} />
      ))}
    </div>
  );
}

interface CardProps {
  card: Card;
  position: number;
  uncommitted: string[] | undefined;
}

function ApprovalCard({ card, position, uncommitted }: CardProps): VNode {
  const [headline, ...otherRisks] = card.risks.map(({ summary }) => visible(localize(summary)));
  const [lead, trail] = TIMEOUT_WORDS[card.onTimeout].map(localize);
  return (
    <article class={`card ${card.urgent ? 'urgent' : ''}`} aria-label={headline}>
      <header class="row small">
        <Icon name={card.urgent ? 'warning' : 'question'} />
        <span class="risk grow">
          {localize(card.urgent ? { en: 'High risk', zh: '高风险' } : { en: 'Needs approval', zh: '需要审批' })}
        </span>
        <span class="muted" aria-live="off">
          {lead}
          <Countdown until={card.expiresAt} />
          {trail}
        </span>
      </header>
      <h2>{headline}</h2>
      {otherRisks.length > 0 && (
        <ul class="risks">
          {otherRisks.map((risk, index) => (
            <li key={index}>{risk}</li>
          ))}
          <More count={card.moreRisks} />
        </ul>
      )}
      {!isJustAPath(card) && <Source parts={card.source} />}
      {card.sandbox && <Sandbox {...card.sandbox} />}
      {card.files.length > 0 && (
        <ul class="files">
          {card.files.map((file, index) => (
            <FileRow key={index} file={file} workspace={card.workspace} />
          ))}
          <More count={card.moreFiles} />
        </ul>
      )}
      {uncommitted && <Uncommitted paths={uncommitted} workspace={card.workspace} />}
      {card.diffPath && (
        <LinkButton
          label={{ en: 'Show changes', zh: '查看更改' }}
          onClick={() => send({ type: 'showDiff', cardId: card.id })}
        />
      )}
      <details class="small" open={needsArguments(card)}>
        <summary class="muted">
          {origin(card, language).map((part, index) => [index > 0 && ' · ', <span>{part}</span>])}
        </summary>
        <dl class="fields">
          {[{ name: localize({ en: 'Folder', zh: '文件夹' }), value: card.workspace }, ...card.args].map(
            ({ name, value }) => [<dt>{visible(name)}</dt>, <dd>{visible(value)}</dd>],
          )}
        </dl>
      </details>
      <Answers card={card} position={position} />
    </article>
  );
}

function More({ count }: { count: number }): VNode | null {
  return count > 0 ? <li class="muted">{localize(more(count))}</li> : null;
}

function Source({ parts }: { parts: SourcePart[] }): VNode {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? parts : excerpt(parts, { characters: 160, lines: 3 });
  return (
    <>
      <pre class="source">
        {shown.map(({ kind, text }) =>
          kind === 'responsible' ? <mark>{visible(text)}</mark> : <span class={kind}>{visible(text)}</span>,
        )}
      </pre>
      {!isWhole && shown.some(({ kind }) => kind === 'omitted') && (
        <LinkButton label={{ en: 'Show more', zh: '显示更多' }} onClick={() => setWhole(true)} />
      )}
    </>
  );
}

function Sandbox({ permissions, justification }: NonNullable<Card['sandbox']>): VNode {
  return (
    <p>
      <strong>{localize({ en: 'Asks for wider sandbox rights: ', zh: '请求更大的沙箱权限：' })}</strong>
      <code>{visible(permissions)}</code> {visible(justification)}
    </p>
  );
}

function FileRow({ file, workspace }: { file: CardFile; workspace: string }): VNode {
  const extent = extentText(file);
  return (
    <li class="row">
      <Icon name={file.type === 'directory' ? 'folder' : 'file'} />
      <span class="grow">
        <span class="muted">{localize(OPERATION_NAMES[file.operation])}</span> {visible(fileText(file, workspace))}
      </span>
      {extent && <span class="muted small">{localize(extent)}</span>}
    </li>
  );
}

function Uncommitted({ paths, workspace }: { paths: string[]; workspace: string }): VNode {
  const title =
    paths.length > 0
      ? { en: 'Uncommitted work at stake', zh: '可能丢失的未提交改动' }
      : { en: 'Git shows no uncommitted work at stake', zh: 'Git 未显示会丢失的未提交改动' };
  return (
    <ul class="files">
      <li class="muted small">{localize(title)}</li>
      {paths.slice(0, MOST_UNCOMMITTED).map((path) => (
        <li key={path} class="row">
          <Icon name="diff-modified" />
          <span class="grow">{visible(pathText(path, workspace))}</span>
        </li>
      ))}
      <More count={paths.length - MOST_UNCOMMITTED} />
    </ul>
  );
}
