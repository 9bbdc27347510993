import type { VNode } from 'preact';
import type { Localized } from '../extension/common/localized';
import type { TimelineEntry } from '../extension/presentation/model';
import { localize, timeText } from './host';

const SERIES = [
  { key: 'allowed', name: { en: 'Allowed', zh: '放行' } },
  { key: 'approved', name: { en: 'Approved', zh: '批准' } },
  { key: 'blocked', name: { en: 'Blocked', zh: '拦截' } },
] as const satisfies { key: keyof TimelineEntry; name: Localized }[];

function describe(entries: TimelineEntry[]): string {
  const totals = SERIES.map(({ key, name }) => `${localize(name)} ${entries.reduce((sum, e) => sum + e[key], 0)}`);
  return totals.join(', ');
}

/** Decisions a minute, as stacked bars. */
export function Chart({ timeline }: { timeline: TimelineEntry[] }): VNode {
  const tallest = Math.max(1, ...timeline.map(({ allowed, approved, blocked }) => allowed + approved + blocked));
  const span = localize({ en: `Last ${timeline.length} min`, zh: `最近 ${timeline.length} 分钟` });
  return (
    <figure class="chart">
      <div class="bars" role="img" aria-label={`${span}: ${describe(timeline)}`}>
        {timeline.map((entry) => (
          <div key={entry.start} title={`${timeText(entry.start)}  ${describe([entry])}`}>
            {SERIES.filter(({ key }) => entry[key] > 0).map(({ key }) => (
              <div key={key} class={key} style={{ height: `${(100 * entry[key]) / tallest}%` }} />
            ))}
          </div>
        ))}
      </div>
      <figcaption class="muted small">
        <span class="grow">{span}</span>
        <span class="row">
          {SERIES.map(({ key, name }) => (
            <span key={key}>
              <i class={key} /> {localize(name)}
            </span>
          ))}
        </span>
      </figcaption>
    </figure>
  );
}
