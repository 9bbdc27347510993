import type { KnownAgents } from '../effects/core/agent';
import { builtInsOf } from '../explain/catalogue';
import { claude } from './claude/profile';
import { codex } from './codex/profile';
import { copilot, copilotInEditor } from './copilot/profile';
import { gemini } from './gemini/profile';
import { harness } from './harness/profile';
import { opencode } from './opencode/profile';

export const AGENTS: KnownAgents = [harness, claude, codex, gemini, copilot, copilotInEditor, opencode];

export const BUILT_INS = builtInsOf(AGENTS);
