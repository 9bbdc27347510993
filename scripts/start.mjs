import { build, provideHarness, tryToProvideCodeServer } from './provide.mjs';
import { runTypeScript } from './run-typescript.mjs';
import { findProgram } from './run.mjs';

provideHarness();
build();
if (!findProgram('code')) tryToProvideCodeServer();
await runTypeScript('sandbox/start.ts');
