import readline from 'node:readline/promises';
import { currentEnvironment } from '../agents/environment';
import { mountedRequest } from '../agents/harness/install/profiles';
import { AGENTS, BUILT_INS } from '../agents/profiles';
import { type Environment, realPath } from '../common/environment';
import type { Localized } from '../common/localized';
import { parentOf } from '../common/paths';
import { nodeFileSystem } from '../effects/disk/file-system';
import { trustRecord, trustReview, trustWouldMatter } from '../explain/trust-review';
import { NOTHING_TO_TRUST, TRUST_QUESTION } from '../presentation/trust-texts';
import { systemClock } from '../guard/clock';
import { Guard } from '../guard/guard';
import { describeProblem } from '../policy/report';
import { PolicyStore } from '../policy/store';
import { language, say } from './terminal';

const NEEDS_TERMINAL: Localized = {
  en: 'Only a person can trust a policy. Run this command in a terminal, without a pipe or a redirect.',
  zh: '只有用户本人才能信任策略。请在终端中直接运行此命令，不要使用管道或重定向。',
};

/** The record reaches the audit files, if the policy keeps them. */
function record(what: Localized, file: string, policies: PolicyStore, environment: Environment): void {
  const guard = new Guard({
    agents: AGENTS,
    clock: systemClock,
    fileSystem: nodeFileSystem,
    policies,
    environment,
    language,
    log: (level, message) => level !== 'info' && console.error(message),
    prompter: { place: 'editor', ask: () => Promise.resolve('dismissed') },
  });
  guard.controls.recordChange(what, parentOf(file));
  guard.dispose();
}

async function saysYes(): Promise<boolean> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const how = { en: 'Type yes to trust it: ', zh: '输入 yes 表示信任：' }[language];
  // Ctrl-C and Ctrl-D decline.
  const answer = await Promise.race([
    terminal.question(`\n${TRUST_QUESTION[language]} ${how}`).catch(() => ''),
    closed,
  ]);
  terminal.close();
  return answer.trim().toLowerCase() === 'yes';
}

export async function trustProject(cwd: string): Promise<void> {
  const environment = currentEnvironment();
  const policies = new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const { untrusted, blocker } = policies.explain(mountedRequest({ workspace: realPath(cwd), environment }));
  if (blocker) throw new Error(describeProblem(blocker, language));
  if (!untrusted || !trustWouldMatter(untrusted)) return say(NOTHING_TO_TRUST);
  say(trustReview(untrusted, environment));
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new Error(NEEDS_TERMINAL[language]);
  if (!(await saysYes())) {
    process.exitCode = 1;
    return say({ en: 'The policy stays untrusted.', zh: '该策略仍未受信任。' });
  }
  policies.trust(untrusted.file, untrusted.content);
  record(trustRecord(untrusted), untrusted.file, policies, environment);
  say({ en: 'The policy is trusted.', zh: '已信任该策略。' });
}

export function revokeTrust(cwd: string): void {
  const environment = currentEnvironment();
  const policies = new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const file = policies.distrust({ workspace: realPath(cwd), environment });
  if (!file) return say({ en: 'No project policy is trusted here.', zh: '此处没有受信任的项目策略。' });
  const what = { en: `${file} is no longer trusted`, zh: `已不再信任 ${file}` };
  record(what, file, policies, environment);
  say(what);
}
