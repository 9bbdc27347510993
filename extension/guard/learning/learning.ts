import { createHash } from 'node:crypto';
import { PolicyFileError } from '../../policy/layer-file';
import type { GuardOptions } from '../options';
import type { SessionStore } from '../sessions/store';
import { settingTexts } from '../sessions/setting-texts';
import { type Edit, patchOfEdits, titleOfEdits } from './edits';
import type { AnswerHistory } from './history';
import type { Lesson } from './lesson';
import type { Suggestion } from './suggestion';

/** How many equal answers make a habit. */
const HABIT = 3;
const MOST_SUGGESTIONS = 10;
const MOST_CALLS_SHOWN = 20;

interface Habit {
  id: string;
  effect: Suggestion['effect'];
  edits: Edit[];
  /** Its place among a lesson's choices: 0 is the narrowest. */
  width: number;
  /** Newest first. */
  lessons: Lesson[];
}

/** Suggests policy changes from the human's answers. Nothing changes until the human applies one. */
export class Learning {
  constructor(
    private readonly options: GuardOptions,
    private readonly history: AnswerHistory,
    private readonly sessions: SessionStore,
  ) {}

  async suggestions(): Promise<Suggestion[]> {
    const suggestions: Suggestion[] = [];
    for (const habit of this.habits()) {
      const suggestion = suggestions.length < MOST_SUGGESTIONS && this.suggestionFor(habit);
      if (suggestion) suggestions.push(suggestion);
    }
    return suggestions;
  }

  async apply(id: string): Promise<void> {
    const { policies, language } = this.options;
    const habit = this.habits().find((it) => it.id === id);
    if (!habit) throw new Error({ en: 'This suggestion no longer holds.', zh: '此建议已不再适用。' }[language]);
    policies.editUserPolicy(patchOfEdits(habit.edits));
    this.sessions.recordEvent(settingTexts.appliedSuggestion(titleOfEdits(habit.edits)));
  }

  dismiss(id: string): void {
    this.history.dismiss(id);
  }

  clear(): void {
    this.history.clear();
    this.sessions.recordEvent(settingTexts.clearedLearning);
  }

  private habits(): Habit[] {
    const { lessons, dismissed } = this.history.read();
    return habitsIn(lessons).filter(({ id }) => !dismissed.includes(id));
  }

  /** Undefined if the policy says so already, or cannot take the change. */
  private suggestionFor({ id, effect, edits, lessons }: Habit): Suggestion | undefined {
    const { policies } = this.options;
    try {
      const { before, after } = policies.previewUserPolicy(patchOfEdits(edits));
      if (before === after) return undefined;
      const calls = lessons.slice(0, MOST_CALLS_SHOWN).map(({ at, tool, subject }) => ({ at, tool, excerpt: subject }));
      const workspace = lessons[0]?.workspace ?? '';
      return { id, effect, title: titleOfEdits(edits), workspace, calls, file: policies.userFile, before, after };
    } catch (error) {
      if (error instanceof PolicyFileError) return undefined;
      throw error;
    }
  }
}

/** The changes that every answer so far agrees with. A wider one must be a habit without the calls of narrower ones. */
function habitsIn(lessons: readonly Lesson[]): Habit[] {
  const candidates = new Map<string, Habit>();
  for (const lesson of lessons.toReversed()) {
    for (const [effect, choices] of [['allow', lesson.allowing] as const, ['reject', lesson.rejecting] as const]) {
      choices.forEach((edits, width) => {
        const id = createHash('sha256').update(JSON.stringify(edits)).digest('hex').slice(0, 16);
        const habit = candidates.get(id) ?? { id, effect, edits, width, lessons: [] };
        if (habit.lessons.at(-1) !== lesson) habit.lessons.push(lesson);
        candidates.set(id, habit);
      });
    }
  }
  const explained = new Set<Lesson>();
  return [...candidates.values()]
    .filter(({ effect, lessons }) => lessons.every(({ allowed }) => allowed === (effect === 'allow')))
    .sort((a, b) => a.width - b.width || b.lessons.length - a.lessons.length)
    .filter(({ lessons }) => {
      if (lessons.filter((lesson) => !explained.has(lesson)).length < HABIT) return false;
      for (const lesson of lessons) explained.add(lesson);
      return true;
    });
}
