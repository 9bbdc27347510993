import { claudeAdapter } from '../claude/adapter';
import { codexAdapter } from '../codex/adapter';
import { copilotAdapter } from '../copilot/adapter';
import { geminiAdapter } from '../gemini/adapter';
import { opencodeAdapter } from '../opencode/adapter';
import type { Adapter } from './adapter';
import type { HookedAgent } from './events';

export const ADAPTERS: Record<HookedAgent, Adapter> = {
  claude: claudeAdapter,
  codex: codexAdapter,
  gemini: geminiAdapter,
  copilot: copilotAdapter,
  opencode: opencodeAdapter,
};
