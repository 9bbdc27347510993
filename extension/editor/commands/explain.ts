import * as vscode from 'vscode';
import { AGENTS } from '../../agents/profiles';
import { visible } from '../../common/visible';
import { nodeFileSystem } from '../../effects/disk/file-system';
import { EMPTY_MEMORY } from '../../effects/core/memory';
import { mountedRequest } from '../../agents/harness/install/profiles';
import { explain } from '../../explain/explain';
import { judge } from '../../rules/judge';
import { language, localize } from '../localize';
import type { Environment } from '../../common/environment';
import type { Guard } from '../../guard/guard';
import type { SessionVerdict, Snapshot } from '../../guard/snapshot';
import { statusOf } from '../../presentation/status';
import { liveSessions } from '../../presentation/views';
import { namerFor } from '../chats';
import type { PolicyStore } from '../../policy/store';
import type { Documents } from '../documents';
import type { Feed } from '../feed';
import { pickFolder } from './pick';

export async function explainCommand(
  guard: Guard,
  feed: Feed,
  policies: PolicyStore,
  environment: Environment,
  documents: Documents,
): Promise<void> {
  const workspace = feed.folders.length > 0 ? (await pickFolder(feed))?.workspace : environment.home;
  if (!workspace) return;
  const command = await vscode.window.showInputBox({
    title: 'Tool Guard',
    prompt: localize({ en: 'A command to explain. It is not run.', zh: '要解释的命令，它不会被运行。' }),
    placeHolder: 'git reset --hard',
  });
  if (!command) return;
  const tool = environment.platform === 'win32' ? 'pwsh' : 'bash';
  const policy = policies.resolve(mountedRequest({ workspace, environment }));
  const situation = {
    agent: AGENTS[0],
    agents: AGENTS,
    environment,
    fileSystem: nodeFileSystem,
    memory: EMPTY_MEMORY,
    policy,
  };
  const judgement = await judge({ tool, args: { command }, workspace }, situation);
  const [verdict = '', ...effects] = explain(judgement, language);
  const differing = (await guard.verdictsInSessions(command, workspace)).filter(
    ({ decision }) => decision !== judgement.verdict.decision,
  );
  const snapshot = feed.snapshot();
  const isPausedAhead = liveSessions(snapshot).length === 0 && statusOf(snapshot).pausedUntil !== undefined;
  const pauseNote = isPausedAhead && judgement.verdict.decision !== 'allow' ? [localize(PAUSED_AHEAD)] : [];
  const lines = [verdict, ...pauseNote, ...sessionNotes(differing, snapshot), ...effects];
  const name = localize({ en: 'Explanation.txt', zh: '解释.txt' });
  await documents.show(name, [`$ ${visible(command)}`, '', ...lines, ''].join('\n'));
}

const PAUSED_AHEAD = {
  en: 'But the guard is paused: in a chat that starts now, only the rules that protect the guard itself would hold.',
  zh: '但防护已暂停：在现在开始的对话中，只有保护防护本身的规则仍然生效。',
};
const OUTCOMES = {
  allow: { en: 'it would run unasked', zh: '它会不经询问直接运行' },
  approve: { en: 'it would ask', zh: '它会先询问' },
  reject: { en: 'it would be rejected', zh: '它会被拦截' },
};
const CAUSES = {
  pause: { en: 'the guard is paused there', zh: '那里的防护已暂停' },
  grant: { en: 'a grant covers it', zh: '已有授权涵盖它' },
  session: { en: "of that chat's own settings or files", zh: '该对话有自己的设置或文件' },
};

/** Says where a live pause, a grant or a session's own state gives another answer than the policy does. */
function sessionNotes(verdicts: readonly SessionVerdict[], snapshot: Snapshot): string[] {
  const nameOf = namerFor(snapshot);
  return verdicts.flatMap(({ sessionKey, decision, liftedBy = 'session' as const }) => {
    const session = snapshot.sessions.find(({ key }) => key === sessionKey);
    if (!session) return [];
    const [chat, outcome, cause] = [nameOf(session), OUTCOMES[decision], CAUSES[liftedBy]];
    return localize({
      en: `But in ${chat} ${outcome.en}, because ${cause.en}.`,
      zh: `但在 ${chat} 中，${outcome.zh}，因为${cause.zh}。`,
    });
  });
}
