import { build, provideAgents } from './provide.mjs';

provideAgents();
build();
const { runAgentSuites } = await import('./suites.mjs');
runAgentSuites();
