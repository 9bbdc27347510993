import { structuredPatch } from 'diff';
import type { Suggestion } from '../guard/learning/suggestion';
import type { SuggestionView } from '../presentation/panel-state';

export function suggestionView({ before, after, ...suggestion }: Suggestion): SuggestionView {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 1, stripTrailingCr: true });
  const diff = hunks.flatMap(({ lines }) => lines).filter((line) => !line.startsWith('\\'));
  return { ...suggestion, diff };
}
