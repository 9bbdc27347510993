import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Localized } from '../extension/common/localized';
import { visible } from '../extension/common/visible';
import type { Intent } from '../extension/presentation/intent';
import { minutesText } from '../extension/presentation/format';
import { ANSWER_NAMES, MINUTE_CHOICES, sessionAnswerName } from '../extension/presentation/names';
import type { Card } from '../extension/guard/approvals/card';
import { localize, send } from './host';
import { LinkButton } from './parts';
import { useHasSettled } from './settle';
import { Button, TextField } from './toolkit';

type Answer = Extract<Intent, { type: 'answer' }>['answer'];

export function Answers({ card, position }: { card: Card; position: number }): VNode {
  const hasSettled = useHasSettled(position);
  const [extra, setExtra] = useState<'note' | 'timed'>();
  const [note, setNote] = useState('');
  const denial: Answer = { kind: 'deny', note: note.trim() || undefined };
  const give = (answer: Answer): void => send({ type: 'answer', cardId: card.id, answer });

  function button(label: Localized, answer: Answer, appearance?: 'primary'): VNode {
    return (
      <Button key={label.en} appearance={appearance} disabled={!hasSettled} onClick={() => give(answer)}>
        {visible(localize(label))}
      </Button>
    );
  }

  return (
    <div class="answers stack tight">
      {extra === 'note' && (
        <TextField
          label={localize({ en: 'Tell the model why, then deny', zh: '告诉模型原因，然后拒绝' })}
          value={note}
          autofocus
          onInput={setNote}
          onEnter={() => give(denial)}
        />
      )}
      <div class="buttons">
        {button(ANSWER_NAMES.deny, denial, card.urgent ? 'primary' : undefined)}
        {button(ANSWER_NAMES.once, { kind: 'once' }, card.urgent ? undefined : 'primary')}
      </div>
      {card.scope && button(sessionAnswerName(card.scope), { kind: 'session' })}
      {card.offersAlways && button(ANSWER_NAMES.always, { kind: 'always' })}
      {card.scope && extra === 'timed' && (
        <>
          <p class="muted">
            {visible(localize({ en: `Allow ${card.scope.en} for`, zh: `允许${card.scope.zh}，时长：` }))}
          </p>
          <div class="buttons">
            {MINUTE_CHOICES.map((minutes) => button(minutesText(minutes), { kind: 'timed', minutes }))}
          </div>
        </>
      )}
      <div class="links small">
        {extra !== 'note' && card.kind === 'call' && (
          <LinkButton label={{ en: 'Deny with note…', zh: '拒绝并说明…' }} onClick={() => setExtra('note')} />
        )}
        {card.scope && extra !== 'timed' && (
          <LinkButton label={{ en: 'Allow for a while…', zh: '暂时允许…' }} onClick={() => setExtra('timed')} />
        )}
      </div>
    </div>
  );
}
