import type { VNode } from 'preact';
import type { PanelState, Tab } from '../extension/presentation/panel-state';
import { Activity } from './activity';
import { Banners } from './banners';
import { Cards } from './card';
import { localize, send } from './host';
import { Overview } from './overview';
import { Rules } from './rules';
import { useHasSettled } from './settle';
import { StatusHeader } from './status-header';
import { type Choice, Tabs } from './toolkit';

const TABS: Choice<Tab>[] = [
  { value: 'overview', label: localize({ en: 'Overview', zh: '概览' }) },
  { value: 'activity', label: localize({ en: 'Activity', zh: '活动' }) },
  { value: 'rules', label: localize({ en: 'Rules', zh: '规则' }) },
];

export function App({ state }: { state: PanelState }): VNode {
  const hasSettled = useHasSettled(state.cards.length);
  return (
    <main class={hasSettled ? '' : 'shifting'}>
      <Cards cards={state.cards} />
      <Banners state={state} />
      <StatusHeader state={state} />
      <Tabs label="Tool Guard" choices={TABS} value={state.tab} onChange={(tab) => send({ type: 'showTab', tab })}>
        {state.tab === 'overview' && <Overview state={state} />}
        {state.log && <Activity log={state.log} />}
        {state.tab === 'rules' && <Rules state={state} />}
      </Tabs>
    </main>
  );
}
