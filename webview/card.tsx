import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Localized } from '../extension/common/localized';
import { baseName } from '../extension/common/paths';
import { abridge } from '../extension/presentation/abridge';
import type { CardView, FileLine } from '../extension/presentation/card-view';
import { moreText } from '../extension/presentation/format';
import type { SourcePart } from '../extension/presentation/model';
import { Answers } from './card-answers';
import { Stake } from './card-stakes';
import { localize, send } from './host';
import { Countdown, Fields, Icon, LinkButton, Note } from './parts';

/** Before and after the countdown. */
const TIMEOUT_WORDS: Record<CardView['onTimeout'], [Localized, Localized]> = {
  deny: [
    { en: 'Denied in ', zh: '' },
    { en: '', zh: ' 后自动拒绝' },
  ],
  allow: [
    { en: 'Allowed in ', zh: '' },
    { en: '', zh: ' 后自动允许' },
  ],
};

export function Cards({ cards }: { cards: CardView[] }): VNode {
  const isWaiting = cards.length > 0;
  useEffect(() => {
    if (isWaiting) window.scrollTo(0, 0);
  }, [isWaiting]);
  return (
    <div class="cards" role="log" aria-label={localize({ en: 'Waiting for approval', zh: '等待审批' })}>
      {cards.map((card, position) => (
        <ApprovalCard key={card.id} card={card} position={position} />
      ))}
    </div>
  );
}

function ApprovalCard({ card, position }: { card: CardView; position: number }): VNode {
  const { headline, otherRisks, files } = card;
  const [lead, trail] = TIMEOUT_WORDS[card.onTimeout].map(localize);
  return (
    <article class={`card ${card.urgent ? 'urgent' : ''}`} aria-label={`${card.chat}: ${headline}`}>
      <header class="spread small">
        <span class="row risk">
          <Icon name={card.urgent ? 'warning' : 'question'} />
          {localize(card.urgent ? { en: 'High risk', zh: '高风险' } : { en: 'Needs approval', zh: '需要审批' })}
        </span>
        <span class="muted" aria-live="off">
          {lead}
          <Countdown until={card.expiresAt} />
          {trail}
        </span>
      </header>
      <div class="chat">
        <Note icon="comment-discussion">{card.chat}</Note>
      </div>
      <h2>{headline}</h2>
      {otherRisks.items.length > 0 && (
        <ul class="risks">
          {otherRisks.items.map((risk, index) => (
            <li key={index}>{risk}</li>
          ))}
          <More count={otherRisks.more} />
        </ul>
      )}
      {card.source.length > 0 && <Source parts={card.source} />}
      {card.chains.map(({ steps }, chain) => (
        <Chain steps={steps} onOpen={() => send({ type: 'showScript', cardId: card.id, chain })} />
      ))}
      {card.facts.map(({ name, value }) => (
        <p class="fact">
          <strong>{name}</strong> <code>{value}</code>
        </p>
      ))}
      {files.items.length > 0 && (
        <ul class="files">
          {files.items.map((file, index) => (
            <FileRow key={index} file={file} />
          ))}
          <More count={files.more} />
        </ul>
      )}
      {card.stakes.map((stake) => (
        <Stake key={stake.sentence} stake={stake} files={files.items} />
      ))}
      {card.hasDiff && (
        <LinkButton
          label={{ en: 'Show changes', zh: '查看更改' }}
          onClick={() => send({ type: 'showDiff', cardId: card.id })}
        />
      )}
      <details class="small" open={card.needsArguments}>
        <summary class="muted">
          {[card.tool, ...card.rules, baseName(card.workspace)].map((part, index) => [
            index > 0 && ' · ',
            <span>{part}</span>,
          ])}
        </summary>
        <Fields fields={[{ name: localize({ en: 'Folder', zh: '文件夹' }), value: card.workspace }, ...card.args]} />
      </details>
      <Answers card={card} position={position} />
    </article>
  );
}

function More({ count }: { count: number }): VNode | null {
  return count > 0 ? <li class="muted">{localize(moreText(count))}</li> : null;
}

function Source({ parts }: { parts: SourcePart[] }): VNode {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? parts : abridge(parts, { characters: 160, lines: 3 });
  return (
    <>
      <pre class="source">
        {shown.map(({ kind, text }) =>
          kind === 'responsible' ? <mark>{text}</mark> : <span class={kind}>{text}</span>,
        )}
      </pre>
      {!isWhole && shown.some(({ kind }) => kind === 'omitted') && (
        <LinkButton label={{ en: 'Show more', zh: '显示更多' }} onClick={() => setWhole(true)} />
      )}
    </>
  );
}

/** The last step is the responsible line. */
function Chain({ steps, onOpen }: { steps: string[]; onOpen: () => void }): VNode {
  return (
    <div class="chain stack tight">
      <pre class="source">
        {steps.map((step, index) => [index > 0 && '\n→ ', index === steps.length - 1 ? <mark>{step}</mark> : step])}
      </pre>
      <LinkButton label={{ en: 'Show the script', zh: '查看脚本' }} onClick={onOpen} />
    </div>
  );
}

function FileRow({ file: { operation, path, isFolder, extent } }: { file: FileLine }): VNode {
  return (
    <li class="row">
      <Icon name={isFolder ? 'folder' : 'file'} />
      <span class="grow spread">
        <span>
          <span class="muted">{operation}</span> {path}
        </span>
        {extent && <span class="muted small">{extent}</span>}
      </span>
    </li>
  );
}
