// The tagged templates of zx, execa, dax and Bun, as in $`rm -rf ${folder}`.
import { quoted } from '../../scripts/task-file';
import * as common from '../common-actions';
import type { Action } from '../code-language';
import { type CodeValue, combinations, data, fieldOf, library, oneOf, valuesOf } from '../code-value';

/** Runs a template. With options instead, as in `$({ cwd })`, it gives a tag that holds them. */
export const runTemplate: Action = (call) => {
  const parts = call.keyword('template');
  const [options] = call.args;
  if (parts?.kind !== 'list') return options?.kind === 'record' ? { ...library('<shell>'), owner: options } : undefined;
  const option = (name: string): CodeValue | undefined => call.keyword(name) ?? fieldOf(call.self, name);
  const lines = combinations(parts.items).map((row) =>
    data(call.evaluator.join(row.map((part, index) => (index % 2 === 0 ? part : asWords(part))))),
  );
  return common.launch(call, oneOf(lines), {
    shell: 'bash',
    cwd: option('cwd'),
    env: option('env'),
    input: option('input'),
  });
};

/** What is put into the template is quoted, and a list gives one word for each item. */
function asWords(part: CodeValue): CodeValue {
  return data(quoted(part.kind === 'list' ? valuesOf(part.items) : [part.value]));
}
