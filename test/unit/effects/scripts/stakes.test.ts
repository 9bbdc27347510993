import { afterAll, describe } from 'vitest';
import { createGitProject } from '../../../support/git-project';
import { verdictTable } from '../../../support/verdict-table';

const scripts = {
  output: 'rimraf dist coverage && mkdir dist && echo x > dist/a.js',
  ignored: 'rm -f scratch.out',
  committed: 'rm -rf old && echo x > README.md && git checkout -- old',
  untracked: 'rm notes.md',
  overwrite: 'echo x > notes.md',
  data: 'rm -f dev.db',
  secret: 'rm .env',
  clean: 'git clean -xdf',
};
const project = createGitProject({
  'package.json': JSON.stringify({ scripts }),
  '.gitignore': 'dist\nscratch.out\n*.db\n.env\n',
  'README.md': '# App\n',
  'old/a.txt': 'a\n',
});
project.put({ 'dist/a.js': '', 'scratch.out': 'x', 'notes.md': 'x', 'dev.db': 'x', '.env': 'A=1' });
afterAll(project.remove);

describe("a project's script asks only where work would be lost", () => {
  const run = (names: string) => names.split(' ').map((name) => `npm run ${name}`);
  verdictTable(
    { allow: run('output ignored committed'), approve: run('untracked overwrite data secret clean') },
    { project },
  );
});
