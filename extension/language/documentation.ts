import type { Language } from '../common/localized';
import type { Hazard } from '../effects/core/hazard';
import { type KeyPath, keyOf } from '../policy/key-path';
import { defaultLayer } from '../policy/layers';
import { DESCRIPTIONS } from '../policy/schema';
import { schemaAt } from '../policy/schema-lookup';
import { isListEntry } from '../policy/settings';

// All of this Markdown is ours. No text of the policy gets into it.

export function describeKey(path: KeyPath, language: Language): string | undefined {
  const schema = schemaAt(path);
  const description = schema && DESCRIPTIONS.get(schema)?.[language];
  const builtIn = defaultLayer().settings.find((setting) => setting.key === keyOf(path) && !isListEntry(setting));
  if (!description || !builtIn) return description;
  return `${description}\n\n${{ en: 'Default: ', zh: '默认值：' }[language]}\`${builtIn.value}\``;
}

export function describeEntry({ summary, example }: Hazard, language: Language): string {
  const call = typeof example === 'string' ? example : `${example.tool} ${JSON.stringify(example.args)}`;
  return `${summary[language]}\n\n\`\`\`sh\n${call}\n\`\`\``;
}
