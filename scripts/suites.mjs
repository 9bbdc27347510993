import { provideEditor } from './programs.mjs';
import { run, stop } from './run.mjs';

/** Runs every check but those with the other real agents. */
export function runSuites() {
  runProjects(['unit', 'harness', 'install'], 'editor', ['lint', 'typecheck', 'knip']);
}

export function runAgentSuites() {
  runProjects(['agents'], 'agents-editor');
}

/** Without an editor it runs the rest and says so, which in CI is a failure. */
function runProjects(projects, editorProject, scripts = []) {
  const missing = provideEditor();
  const why = missing.join('\n');
  if (missing.length > 0 && process.env.CI) stop(`The VS Code tests cannot run, and CI must run them.\n${why}`);
  for (const script of scripts) run(['npm', 'run', '--silent', script]);
  const chosen = missing.length > 0 ? projects : [...projects, editorProject];
  run(['npm', 'exec', '--', 'vitest', 'run', ...chosen.map((name) => `--project=${name}`)]);
  if (missing.length > 0)
    console.log(`\nThe VS Code tests (test/${editorProject}) were LEFT OUT. All other tests passed.\n${why}`);
}
