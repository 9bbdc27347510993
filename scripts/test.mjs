import { build, provideHarness } from './provide.mjs';

provideHarness();
build();
const { runSuites } = await import('./suites.mjs');
runSuites();
