import { build, provideHarness } from './provide.mjs';
import { runTypeScript } from './run-typescript.mjs';
import { stop } from './run.mjs';

provideHarness();
build();
const missing = (await import('./programs.mjs')).provideEditor();
if (missing.length > 0) stop(`The benchmark drives a real VS Code.\n${missing.join('\n')}`);
await runTypeScript('test/bench/main.ts');
