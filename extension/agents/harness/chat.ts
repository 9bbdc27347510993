import { type Language, languageOf, type Localized } from '../../common/localized';
import type { Answer, Card, Prompter } from '../../guard/approvals/card';
import type { Notice } from '../../guard/connection';
import type { Calls } from './calls';
import type * as ChatQuestions from './chat-question';
import { attempt } from './faults';
import type { Context, Undo } from './harness-api';
import { consult } from './optional-services';

const COMMAND = 'tool-guard';
const ABOUT: Localized = {
  en: 'Tool Guard checks every tool call. Ask the agent for the security status.',
  zh: 'Tool Guard 会检查每一次工具调用。可以让智能体查看安全状态。',
};

/** The Harness's own chat, as a place to tell and ask the human. A subagent's matters go to its root agent's chat. */
export class Chat {
  private unregister: Undo | undefined;

  constructor(
    private readonly context: Context,
    private readonly calls: Calls,
  ) {}

  get language(): Language {
    const chosen = consult(this.context, 'settings', (settings) => {
      const locale = settings.get
        ? settings.get('locale')
        : settings.describe().find(({ ns }) => ns === 'locale')?.value;
      return locale?.preference && languageOf(locale.preference);
    });
    return chosen || languageOf(Intl.DateTimeFormat().resolvedOptions().locale);
  }

  /**
   * Runs a command that echoes the text. Its row appears at once and never reaches the model, whereas an event or a
   * message of our own would leave a session log that the Harness cannot open.
   */
  notice({ callId, text }: Notice): void {
    attempt(this.context, 'show a notice', () => {
      const agent = this.calls.byGuardId(callId)?.root;
      const commands = this.context.get('commands');
      if (!agent || !commands) return;
      const about = ABOUT[this.language];
      this.unregister ??= commands.register({
        name: COMMAND,
        description: about,
        recordInput: false,
        handler: ({ rawInput }) => ({ kind: 'success', text: rawInput.trim() || about }),
      });
      return commands.execute(agent, `/${COMMAND} ${text}`, [], new AbortController().signal);
    });
  }

  /** A question's wording needs the rules, so it comes with the engine and not with the plugin. */
  prompter(wording: typeof ChatQuestions): Prompter {
    return { place: 'chat', ask: (card, signal) => this.ask(card, signal, wording) };
  }

  close(): void {
    this.unregister?.();
  }

  private async ask(
    card: Card,
    signal: AbortSignal,
    { questionFor, answerOf }: typeof ChatQuestions,
  ): Promise<Answer | 'unavailable'> {
    const agent = this.calls.byGuardId(card.callId)?.root;
    const questions = this.context.get('userQuestions');
    if (!agent || !questions) return 'unavailable';
    const { language } = this;
    try {
      const { answers } = await questions.ask({ agent, signal, questions: [questionFor(card, language)] });
      return answerOf(card, language, answers[0]);
    } catch (error) {
      // Closing the question is an answer. Any other error means that this Harness has nobody to ask.
      return (error as { code?: string }).code === 'ASK_CANCELLED' ? { kind: 'deny' } : 'unavailable';
    }
  }
}
