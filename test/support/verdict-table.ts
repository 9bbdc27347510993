import { afterAll, beforeAll, expect, test } from 'vitest';
import { createProject, type JudgeOptions, type judging } from './project';

/** A bash command (or a command of `options.tool`), or `[tool, args]`. `{home}` and `{workspace}` stand for the folders. */
type Row = string | [tool: string, args: unknown];

/** `approve` is any approval, `urgent` and `calm` are its two kinds, and `stop` is `approve` or `reject`. */
type Table = Partial<Record<'allow' | 'approve' | 'urgent' | 'calm' | 'reject' | 'stop', Row[]>>;

interface TableOptions extends JudgeOptions {
  tool?: string;
  /** The rule, or the finding id, that must be among the findings of every row that is stopped. */
  rule?: string;
  /** More files, relative to the workspace. */
  files?: Record<string, string>;
  /** Judge here instead of in a scratch project. */
  project?: ReturnType<typeof judging>;
}

const ACCEPTED = {
  allow: ['allow'],
  approve: ['urgent', 'calm'],
  urgent: ['urgent'],
  calm: ['calm'],
  reject: ['reject'],
  stop: ['urgent', 'calm', 'reject'],
};

/** One test a row. */
export function verdictTable(table: Table, options: TableOptions = {}) {
  let scratch: ReturnType<typeof createProject> | undefined;
  beforeAll(() => {
    if (options.project) return;
    scratch = createProject();
    for (const [file, text] of Object.entries(options.files ?? {})) scratch.write(`work/app/${file}`, text);
  });
  afterAll(() => scratch?.remove());
  for (const [expected, rows] of Object.entries(table)) {
    for (const row of rows) {
      const [tool, args] = typeof row === 'string' ? [options.tool ?? 'bash', { command: row }] : row;
      test(`${expected}: ${typeof row === 'string' ? row : JSON.stringify(row)}`.slice(0, 200), async () => {
        const project = options.project ?? scratch!;
        const filled = JSON.stringify(args)
          .replaceAll('{home}', project.home)
          .replaceAll('{workspace}', project.workspace);
        const { decision, urgent, findings } = await project.call(tool, JSON.parse(filled), options);
        const outcome = decision === 'approve' ? (urgent ? 'urgent' : 'calm') : decision;
        const why = findings.slice(0, 5).map(({ id, summary }) => `${id}: ${summary.en}`);
        expect(ACCEPTED[expected], `got ${outcome} ${why.join('; ')}`).toContain(outcome);
        if (options.rule && decision !== 'allow')
          expect(findings.flatMap(({ rule, id }) => [rule, id])).toContain(options.rule);
      });
    }
  }
}
