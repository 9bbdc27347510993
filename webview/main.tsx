import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/card.css';
import './styles/status.css';
import './styles/lists.css';
import './styles/narrow.css';
import { render } from 'preact';
import type { PanelState } from '../extension/presentation/panel-state';
import { App } from './app';
import { send } from './host';
import { ClockOffset } from './parts';

window.addEventListener('message', ({ data: state }: MessageEvent<PanelState>) => {
  document.querySelector('.not-loaded')?.remove();
  render(
    <ClockOffset.Provider value={state.now - Date.now()}>
      <App state={state} />
    </ClockOffset.Provider>,
    document.body,
  );
});
send({ type: 'ready' });
