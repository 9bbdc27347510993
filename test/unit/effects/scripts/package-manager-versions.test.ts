import { expect, onTestFinished, test } from 'vitest';
import { createProject } from '../../../support/project';

test.each([
  ['work/app/.yarnrc.yml', 'allow'],
  ['.yarnrc.yml', 'approve'],
])("with ~/%s, a yarn script's `pre` script gives %s", async (settings, decision) => {
  const project = createProject();
  onTestFinished(project.remove);
  project.write('work/app/package.json', JSON.stringify({ scripts: { prebuild: 'git push -f', build: 'tsc' } }));
  project.write(settings, 'enableTelemetry: false\n');
  expect((await project.bash('yarn build')).decision).toBe(decision);
});
