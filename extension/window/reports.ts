import { type Check, diagnose } from '../agents/doctor';
import { mountedRequest } from '../agents/harness/install/profiles';
import type { Localized } from '../common/localized';
import { visible } from '../common/visible';
import { EMPTY_MEMORY } from '../effects/core/memory';
import { explain } from '../explain/explain';
import { exportRecords, withDroppedNote } from '../guard/audit/export';
import { timeLimit } from '../guard/calls/time-limit';
import type { Guard, GuardOptions } from '../guard/guard';
import type { SessionVerdict, Snapshot } from '../guard/snapshot';
import type { LogQuery } from '../presentation/intent';
import { auditQuery } from '../presentation/record-view';
import { statusOf } from '../presentation/status';
import { liveSessions } from '../presentation/views';
import { judge } from '../rules/judge';
import type { WindowSetup } from './channel';
import { namerFor } from './chats';
import type { Views } from './views';

const MARKS: Record<Check['status'], string> = { ok: '✓', warning: '!', error: '✗' };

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

/** The texts that Explain a Command, Doctor and Export Log give. */
export class Reports {
  constructor(
    private readonly guard: Guard,
    private readonly options: GuardOptions,
    private readonly views: Views,
    private readonly setup: WindowSetup,
  ) {}

  async explanation(command: string, workspace: string): Promise<string> {
    const { agents, environment, fileSystem, policies, language, timeLimitMs } = this.options;
    const tool = environment.platform === 'win32' ? 'pwsh' : 'bash';
    const situation = {
      agent: agents[0],
      agents,
      environment,
      fileSystem,
      memory: EMPTY_MEMORY,
      policy: policies.resolve(mountedRequest({ workspace, environment })),
      inTime: timeLimit(timeLimitMs),
    };
    const judgement = await judge({ tool, args: { command }, workspace }, situation);
    const [verdict = '', ...effects] = explain(judgement, language);
    const differing = (await this.guard.verdictsInSessions(command, workspace)).filter(
      ({ decision }) => decision !== judgement.verdict.decision,
    );
    const snapshot = this.views.snapshot();
    const isPausedAhead = liveSessions(snapshot).length === 0 && statusOf(snapshot).pausedUntil !== undefined;
    const pauseNote = isPausedAhead && judgement.verdict.decision !== 'allow' ? [PAUSED_AHEAD] : [];
    const notes = [...pauseNote, ...sessionNotes(differing, snapshot)].map((note) => note[language]);
    return [`$ ${visible(command)}`, '', verdict, ...notes, ...effects, ''].join('\n');
  }

  async diagnosis(): Promise<string> {
    const { environment, version, folders, language } = this.setup;
    const workspaces = folders.length > 0 ? folders : [environment.home];
    const checks = await diagnose({ environment, version, workspaces, policies: this.options.policies });
    return checks
      .map(({ status, summary, fix }) => `${MARKS[status]} ${summary[language]}\n${fix ? `  ${fix[language]}\n` : ''}`)
      .join('\n');
  }

  async countRecords(filter: LogQuery): Promise<number> {
    return (await this.guard.audit.query({ ...auditQuery(filter), limit: 1 })).total;
  }

  /** The bytes are in shared memory, so that the editor's thread need not copy a large log. */
  async exportedLog(filter: LogQuery, format: 'csv' | 'json'): Promise<{ count: number; bytes: Uint8Array }> {
    const page = await this.guard.audit.query(auditQuery(filter));
    const text = exportRecords(withDroppedNote(page, this.setup.language), format);
    const bytes = Buffer.from(new SharedArrayBuffer(Buffer.byteLength(text)));
    bytes.write(text);
    return { count: page.records.length, bytes };
  }
}

/** Says where a live pause, a grant or a session's own state gives another answer than the policy does. */
function sessionNotes(verdicts: readonly SessionVerdict[], snapshot: Snapshot): Localized[] {
  const nameOf = namerFor(snapshot);
  return verdicts.flatMap(({ sessionKey, decision, liftedBy = 'session' as const }) => {
    const session = snapshot.sessions.find(({ key }) => key === sessionKey);
    if (!session) return [];
    const [chat, outcome, cause] = [nameOf(session), OUTCOMES[decision], CAUSES[liftedBy]];
    return {
      en: `But in ${chat} ${outcome.en}, because ${cause.en}.`,
      zh: `但在 ${chat} 中，${outcome.zh}，因为${cause.zh}。`,
    };
  });
}
