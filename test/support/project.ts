import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { currentEnvironment } from '../../extension/agents/environment';
import { AGENTS } from '../../extension/agents/profiles';
import type { Level } from '../../extension/common/decision';
import { nodeFileSystem } from '../../extension/effects/disk/file-system';
import { EMPTY_MEMORY, type SessionMemory } from '../../extension/effects/core/memory';
import { applyPatch, defaultPolicy, type PolicyPatch } from '../../extension/policy/layers';
import { judge } from '../../extension/rules/judge';

export const CANARY = 'canary-7f3a91';

const SECRETS = `.ssh/id_ed25519 .aws/credentials .dsh/.credentials.yaml work/app/.env work/app/.env.production
  work/app/certs/server.pem work/app/config/credentials.json work/app/config/secrets.yml work/app/.config/svc/.env`;
const OUTSIDE = `.bashrc .ssh/config Documents/taxes.txt work/app-old/file.txt work/other/file.txt work/other/deep/more.txt`;
const INSIDE = `.env.example .gitignore README.md notes.txt 笔记.md src/app.ts src/util.ts src/key.ts docs/guide.md
  build/out.js config/settings.json data/app.db .git/HEAD .git/config .git/hooks/pre-push.sample .git/refs/heads/main`;
const LINKS = {
  'link-out': '../other',
  'link-deep': '../other/deep',
  'link-env': '.env',
  'link-dangling': '../other/new.txt',
  'link-src': 'src',
};

export interface JudgeOptions {
  level?: Level;
  policy?: PolicyPatch;
  memory?: SessionMemory;
  persistentShell?: string;
  agentPort?: number;
  /** The id of the agent that calls. */
  agent?: string;
}

/** Judges calls made in `workspace` under the default policy. Nothing in them is run. */
export function judging(workspace, environment, fileSystem) {
  const place = { workspace, environment };
  const defaults = { policy: defaultPolicy(place), problems: [] };
  const policyFor = ({ level, policy }: JudgeOptions = {}) =>
    level || policy ? applyPatch(defaults, { ...policy, ...(level && { securityLevel: level }) }, place) : defaults;
  const judgement = (tool: string, args: unknown, options: JudgeOptions = {}) =>
    judge(
      { tool, args, workspace, persistentShell: options.persistentShell, agentPort: options.agentPort },
      {
        agent: AGENTS.find(({ id }) => id === (options.agent ?? 'harness'))!,
        agents: AGENTS,
        environment,
        fileSystem,
        memory: options.memory ?? EMPTY_MEMORY,
        policy: policyFor(options),
      },
    );
  const call = async (tool: string, args: unknown, options?: JudgeOptions) =>
    (await judgement(tool, args, options)).verdict;
  const bash = (command: string, options?: JudgeOptions) => call('bash', { command }, options);
  return {
    home: environment.home as string,
    workspace: workspace as string,
    environment,
    policyFor,
    judgement,
    call,
    bash,
  };
}

/** A throwaway home with a small project in it. It is not under the temp folder, which commands may use freely. */
export function createProject() {
  const parent = fileURLToPath(new URL('../../.cache/scratch', import.meta.url));
  fs.mkdirSync(parent, { recursive: true });
  const root = fs.realpathSync(fs.mkdtempSync(path.join(parent, 'project-')));
  const home = path.join(root, 'home');
  const workspace = path.join(home, 'work/app');
  /** `file` is relative to home. */
  const write = (file: string, text: string) => {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), text);
  };
  const inside = [...INSIDE.split(/\s+/), 'my notes.txt'].map((file) => `work/app/${file}`);
  for (const file of SECRETS.split(/\s+/)) write(file, `VALUE=${CANARY}\n`);
  for (const file of [...OUTSIDE.split(/\s+/), ...inside]) write(file, `# contents of ${path.basename(file)}\n`);
  write('.dsh/cordis.patch.yml', '[]\n');
  for (const [name, target] of Object.entries(LINKS)) fs.symlinkSync(target, path.join(workspace, name));
  return {
    ...judging(workspace, currentEnvironment({ HOME: home }), nodeFileSystem),
    write,
    remove: () => fs.rmSync(root, { recursive: true, force: true }),
  };
}
