import { languageOf } from '../../common/localized';
import type { Prompter } from '../../guard/approvals/card';
import type { AgentInfo, GuardLink } from '../../guard/connection';
import { cardView } from '../../presentation/card-view';
import { chatNamer } from '../../presentation/chat-names';
import { chatText } from '../../presentation/prompt-text';
import { embeddedGuard } from '../embedded-guard';
import { AGENTS } from '../profiles';

/** The Guard of one hook process when no window answers. `handOver` takes a question for the agent's own prompt. */
export function hookGuard(
  info: AgentInfo,
  variables: NodeJS.ProcessEnv,
  handOver?: (question: string) => void,
): GuardLink {
  const language = languageOf(variables.LC_ALL || variables.LC_MESSAGES || variables.LANG);
  const prompter: Prompter = {
    place: 'chat',
    async ask(card) {
      if (!handOver) return 'unavailable';
      const lead = { en: 'Tool Guard asks for your approval.', zh: 'Tool Guard 请求你的审批。' }[language];
      handOver(`${lead} ${chatText(cardView(card, chatNamer(AGENTS, []), language), language)}`);
      return 'leftToAgent';
    },
  };
  // A hook has no chat to write to, and some agents take whatever it prints for its answer.
  const ignore = (): void => undefined;
  return embeddedGuard({ info, language, prompter, log: ignore, peer: { notice: ignore, sessionChanged: ignore } });
}
