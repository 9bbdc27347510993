import { provideEditor } from './programs.mjs';
import { run, stop } from './run.mjs';

/** Runs every check. Without an editor it runs the rest and says so, which in CI is a failure. */
export function runSuites() {
  const missing = provideEditor();
  const why = missing.join('\n');
  if (missing.length > 0 && process.env.CI) stop(`The VS Code tests cannot run, and CI must run them.\n${why}`);
  for (const script of ['lint', 'typecheck', 'knip']) run(['npm', 'run', '--silent', script]);
  run(['npm', 'exec', '--', 'vitest', 'run', ...(missing.length > 0 ? ['--project=!editor'] : [])]);
  if (missing.length > 0)
    console.log(`\nThe VS Code tests (test/editor) were LEFT OUT. All other tests passed.\n${why}`);
}
