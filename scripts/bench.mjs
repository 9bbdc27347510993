import { build, provideChromium, provideCodeServer, provideHarness } from './provide.mjs';
import { runTypeScript } from './run-typescript.mjs';

provideChromium();
provideCodeServer();
provideHarness();
build();
await runTypeScript('test/bench/main.ts');
