import { build, provideHarness } from './provide.mjs';
import { runTypeScript } from './run-typescript.mjs';

provideHarness();
build();
const { findDesktopVsCode, provideCodeServer } = await import('./programs.mjs');
if (!findDesktopVsCode()) provideCodeServer();
await runTypeScript('sandbox/start.ts');
