import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FileLine, StakeView } from '../extension/presentation/card-view';
import { moreText } from '../extension/presentation/format';
import { localize } from './host';
import { Icon, LinkButton } from './parts';

const FIRST_NAMES = 5;

/** What the call would lose, of one kind. `files` are listed on the card anyway, and are not named twice. */
export function Stake({ stake, files }: { stake: StakeView; files: FileLine[] }): VNode {
  const [isWhole, setWhole] = useState(false);
  const { items, more } = stake.names;
  const isListed = items.length === files.length && files.every(({ path }) => items.includes(path));
  const shown = isWhole ? items : items.slice(0, FIRST_NAMES);
  const hidden = items.length - shown.length;
  return (
    <div class={`stake row ${stake.isLoss ? 'loss' : ''}`}>
      <Icon name={stake.isLoss ? 'warning' : 'history'} />
      <div class="grow">
        <p>{stake.sentence}</p>
        {!isListed && (
          <ul class="small">
            {shown.map((name) => (
              <li>
                <code>{name}</code>
              </li>
            ))}
            {hidden > 0 && <LinkButton label={moreText(hidden + more)} onClick={() => setWhole(true)} />}
            {hidden === 0 && more > 0 && <li class="muted">{localize(moreText(more))}</li>}
          </ul>
        )}
      </div>
    </div>
  );
}
