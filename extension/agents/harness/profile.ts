import { join } from '../../common/paths';
import type { AgentProfile } from '../../effects/core/agent';
import { globsIn } from '../../rules/support/globs';
import { agentHome } from '../environment';
import { dsh } from './command-line';
import { harnessHazards } from './hazards';
import { harnessTools } from './tools';

export const harness: AgentProfile = {
  id: 'harness',
  name: 'DeepSeek Harness',
  tools: harnessTools,
  shells: { bash: 'bash', powershell: 'pwsh' },
  sandboxArguments: { permissions: 'sandbox_permissions', justification: 'justification' },
  programs: { dsh },
  hazards: Object.values(harnessHazards),
  webApi: {
    usualPort: 3080,
    urlVariable: 'DSH_WEB_URL',
    path: /\/api\/(respond\b|events\.(mux|host)|commands\/execute|session\.(create|prompt|cancel|history|list))/,
    body: /\bclient-(request|response)\b.{0,200}\brpcId\b/s,
  },
  abilities: { replacesOutput: true, reportsOutcome: true, checksTypedInput: true },
  places(environment) {
    const home = agentHome(environment, 'harness');
    return {
      home,
      setup: globsIn(home, ['cordis*.{yml,yaml}', '.env', '{profiles,tool-guard}{,/**}']),
      linkedSetup: [join(home, 'cordis.patch.yml')],
      credentials: globsIn(home, ['.credentials.yaml']),
      readable: [join(home, 'skills'), join(environment.home, '.agents/skills'), '.dsh/skills', '.agents/skills'],
      savedOutput: ['dsh-spill-', 'dsh-subprocess-'],
    };
  },
};
