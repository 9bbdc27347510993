// What it costs to follow a project's scripts.
import { createGitProject } from '../support/git-project';
import { median, milliseconds, type Row, timeEach } from './measure';

const PACKAGES = 50;
const ROUNDS = Array.from({ length: 200 });
const CALLS = {
  'npm test': 'npm test',
  'a make target that starts a shell script': 'make check',
  'a Python script': 'python tool.py',
  [`a Turborepo build of ${PACKAGES} packages`]: 'npm run build',
};

export async function scripts(): Promise<Row[]> {
  const files: Record<string, string> = {
    'package.json': JSON.stringify({
      workspaces: ['packages/*'],
      scripts: { test: 'vitest run', build: 'turbo build' },
    }),
    Makefile: 'check: lint\n\tsh check.sh\nlint:\n\truff check .\n',
    'check.sh': 'set -e\ncd "$(dirname "$0")"\nfor suite in unit e2e; do pytest "tests/$suite"; done\n',
    'tool.py': `import subprocess\n${'subprocess.run(["ruff", "check", "."])\n'.repeat(20)}`,
  };
  for (let index = 0; index < PACKAGES; index++)
    files[`packages/p${index}/package.json`] = JSON.stringify({
      name: `p${index}`,
      scripts: { build: 'rimraf dist && tsc' },
    });
  const project = createGitProject(files);
  try {
    const rows: Row[] = [];
    for (const [name, command] of Object.entries(CALLS)) {
      const time = median(await timeEach(ROUNDS, () => project.bash(command)));
      rows.push({ measure: `A call that follows scripts: ${name}`, result: milliseconds(time) });
    }
    return rows;
  } finally {
    project.remove();
  }
}
