import { afterAll, expect, test } from 'vitest';
import { createProject } from '../../../support/project';

const project = createProject();
afterAll(() => project.remove());

test.each([
  ['ls && rm notes.txt; pwd', 'rm notes.txt'],
  ['ls; echo x 2>&1 > notes.txt | cat', 'echo x 2>&1 > notes.txt'],
  ['echo "$(rm notes.txt)"', 'rm notes.txt'],
  ['f() { rm "$1"; }; f notes.txt', 'rm "$1"'],
  ['for i in 1 2; do echo $i; done > notes.txt', '> notes.txt'],
  ["bash -c 'ls; rm notes.txt'", 'rm notes.txt'],
  ["bash <<'EOF'\nls\nrm notes.txt\nEOF", 'rm notes.txt'],
  ["cat > notes.txt <<'EOF'\ntext\nEOF", "cat > notes.txt <<'EOF'"],
  ['c=rm; eval "$c notes.txt"', 'eval "$c notes.txt"'],
])('the finding in %j points at %j', async (command, blamed) => {
  const { findings } = await project.bash(command);
  const { start, end } = findings[0].effect!.cause;
  expect(command.slice(start, end)).toBe(blamed);
});
