import type { VNode } from 'preact';
import { baseName } from '../extension/common/paths';
import { visible } from '../extension/common/visible';
import type { SuggestionView } from '../extension/presentation/panel-state';
import { counted } from '../extension/presentation/format';
import { localize, run, send, timeText } from './host';
import { Icon, IconButton, LinkButton, Section } from './parts';
import { Button } from './toolkit';

const LINE_CLASSES: Record<string, string> = { '+': 'inserted', '-': 'removed' };

export function Suggestions({ suggestions }: { suggestions: SuggestionView[] }): VNode {
  const forget = { en: 'Forget past answers', zh: '清除已记住的审批记录' };
  return (
    <Section
      title={{ en: 'Suggestions', zh: '建议' }}
      actions={<IconButton icon="clear-all" label={forget} onClick={() => run('forgetAnswers')} />}
    >
      {suggestions.map((suggestion) => (
        <Suggestion key={suggestion.id} suggestion={suggestion} />
      ))}
    </Section>
  );
}

function Suggestion({ suggestion }: { suggestion: SuggestionView }): VNode {
  const { id, effect, workspace, file, diff, calls } = suggestion;
  // The diff below has the whole paths.
  const brief = (text: string): string => visible(text.replaceAll(`${workspace}/`, () => `${baseName(workspace)}/`));
  const title = brief(localize(suggestion.title));
  const { en, zh } = counted(calls.length, 'past call', '次过往调用');
  const outcome =
    effect === 'allow'
      ? { en: `Would have allowed ${en}`, zh: `本可放行 ${zh}` }
      : { en: `Would have rejected ${en}`, zh: `本可拦截 ${zh}` };
  const fileName = visible(baseName(file));
  return (
    <article class="suggestion stack" aria-label={title}>
      <div class="row">
        <Icon name="lightbulb" />
        <strong class="grow">{title}</strong>
      </div>
      <pre class="source diff">
        {diff.map((line, index) => (
          <div key={index} class={LINE_CLASSES[line.charAt(0)]}>
            {visible(line)}
          </div>
        ))}
      </pre>
      <LinkButton
        label={{ en: `Show the change to ${fileName}`, zh: `查看对 ${fileName} 的更改` }}
        onClick={() => send({ type: 'showSuggestion', id })}
      />
      <details class="small">
        <summary class="muted">{localize(outcome)}</summary>
        <dl class="fields">
          {calls.map(({ at, tool, excerpt }) => [<dt>{timeText(at)}</dt>, <dd>{brief(`${tool} ${excerpt}`)}</dd>])}
        </dl>
      </details>
      <div class="buttons">
        <Button onClick={() => send({ type: 'dismissSuggestion', id })}>
          {localize({ en: 'Dismiss', zh: '忽略' })}
        </Button>
        <Button appearance="primary" onClick={({ detail }) => detail < 2 && send({ type: 'applySuggestion', id })}>
          {localize({ en: 'Apply', zh: '应用' })}
        </Button>
      </div>
    </article>
  );
}
