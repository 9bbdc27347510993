import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { localFamilies } from '../../../../../extension/effects/programs/local';
import { createProject } from '../../../../support/project';

const project = createProject();
afterAll(() => project.remove());

const names = localFamilies.flatMap((open) => Object.keys(open().programs).flatMap((key) => key.trim().split(/\s+/)));
const WORDS =
  `'' - -- . src notes.txt "$X" $(date) -c -e -f -i -n -o -r -x -0 -I -1 0 '(' ')' '!' ';' + {} ::: '[' '\\' 's/' '/('
  -exec -name -regex -printf constructor __proto__ --size= '{print' '"' /c x`.split(/\s+/);

test('every program gets a verdict whatever its arguments are', async () => {
  const argumentLists = fc.sample(fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }), {
    seed: 1,
    numRuns: names.length * 4,
  });
  for (const [index, words] of argumentLists.entries()) {
    const command = `ls | '${names[index % names.length]}' ${words.join(' ')}`;
    await expect(project.bash(command), command).resolves.toHaveProperty('decision');
  }
}, 60_000);
