import { build, provideChromium, provideCodeServer, provideHarness } from './provide.mjs';
import { run } from './run.mjs';

provideChromium();
provideCodeServer();
provideHarness();
build();
for (const script of ['lint', 'typecheck', 'knip']) run(['npm', 'run', '--silent', script]);
run(['npx', 'vitest', 'run']);
