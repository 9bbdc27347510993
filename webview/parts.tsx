// Small pieces that several sections use.
import { type ComponentChildren, type VNode, createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Localized } from '../extension/common/localized';
import type { Field } from '../extension/presentation/card-view';
import { countdownText } from '../extension/presentation/format';
import { localize } from './host';
import { Button } from './toolkit';

export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ActionProps {
  label: Localized;
  onClick: () => void;
}

export function IconButton({ icon, label, ...rest }: ActionProps & { icon: string; disabled?: boolean }): VNode {
  return (
    <Button appearance="icon" label={localize(label)} {...rest}>
      <Icon name={icon} />
    </Button>
  );
}

export function LinkButton({ label, onClick }: ActionProps): VNode {
  return (
    <button type="button" class="link" onClick={onClick}>
      {localize(label)}
    </button>
  );
}

interface SectionProps {
  title: Localized;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, actions, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={localize(title)}>
      <header class="row">
        <h2 class="grow">{localize(title)}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Hint({ text }: { text: Localized }): VNode {
  return <p class="muted">{localize(text)}</p>;
}

/** A line with an icon before it. */
export function Note({ icon, children }: { icon: string; children: ComponentChildren }): VNode {
  return (
    <p class="note row small">
      <Icon name={icon} />
      <span class="grow">{children}</span>
    </p>
  );
}

export function Fields({ fields }: { fields: Field[] }): VNode {
  return <dl class="fields">{fields.map(({ name, value }) => [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>;
}

/** How far the extension's clock is ahead of the page's. */
export const ClockOffset = createContext(0);

export function Countdown({ until }: { until: number }): VNode {
  const offset = useContext(ClockOffset);
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 500);
    return () => clearInterval(timer);
  }, []);
  return (
    <span class="countdown" role="timer">
      {countdownText(until - Date.now() - offset)}
    </span>
  );
}
