import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CardView } from '../extension/presentation/card-view';
import { minutesText } from '../extension/presentation/format';
import type { Intent } from '../extension/presentation/intent';
import { MINUTE_CHOICES } from '../extension/presentation/names';
import { localize, send } from './host';
import { LinkButton } from './parts';
import { useHasSettled } from './settle';
import { Button, TextField } from './toolkit';

type Answer = Extract<Intent, { type: 'answer' }>['answer'];

export function Answers({ card, position }: { card: CardView; position: number }): VNode {
  const [answersGiven, setAnswersGiven] = useState(0);
  // The buttons also rest after an answer, so that a double click gives only one.
  const hasSettled = useHasSettled(`${position} ${answersGiven}`);
  const [extra, setExtra] = useState<'note' | 'timed'>();
  const [note, setNote] = useState('');
  const denial: Answer = { kind: 'deny', note: note.trim() || undefined };
  const primary = card.urgent ? 'deny' : 'once';

  function give(answer: Answer): void {
    setAnswersGiven(answersGiven + 1);
    send({ type: 'answer', cardId: card.id, answer });
  }

  function button(label: string, answer: Answer): VNode {
    const appearance = answer.kind === primary ? 'primary' : undefined;
    return (
      <Button key={label} appearance={appearance} disabled={!hasSettled} onClick={() => give(answer)}>
        {label}
      </Button>
    );
  }

  const buttons = card.answers.map(({ kind, label }) => button(label, kind === 'deny' ? denial : { kind }));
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
      <div class="buttons">{buttons.slice(0, 2)}</div>
      {buttons.slice(2)}
      {extra === 'timed' && (
        <>
          <p class="muted">{card.timedQuestion}</p>
          <div class="buttons">
            {MINUTE_CHOICES.map((minutes) => button(localize(minutesText(minutes)), { kind: 'timed', minutes }))}
          </div>
        </>
      )}
      <div class="links small">
        {extra !== 'note' && card.kind === 'call' && (
          <LinkButton label={{ en: 'Deny with note…', zh: '拒绝并说明…' }} onClick={() => setExtra('note')} />
        )}
        {card.timedQuestion && extra !== 'timed' && (
          <LinkButton label={{ en: 'Allow for a while…', zh: '暂时允许…' }} onClick={() => setExtra('timed')} />
        )}
      </div>
    </div>
  );
}
