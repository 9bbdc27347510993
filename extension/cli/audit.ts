import { type Command, InvalidArgumentError, Option } from 'commander';
import { currentEnvironment } from '../agents/environment';
import { oneLine, visible } from '../common/visible';
import { exportRecords } from '../guard/audit/export';
import { AuditFiles } from '../guard/audit/files';
import { AUDIT_DECISIONS, type AuditDecision, type AuditRecord } from '../guard/audit/record';
import { language, output } from './terminal';

const LISTED_BY_DEFAULT = 50;
const LONGEST_ARGUMENTS = 160;
/** The records whose decision says something. */
const CALL_KINDS = ['call', 'escalation'] as const;

interface AuditOptions {
  since?: string;
  until?: string;
  decision?: AuditDecision[];
  blocked?: true;
  tool?: string;
  session?: string;
  agent?: string;
  text?: string;
  limit?: number;
  format: 'text' | 'csv' | 'json';
}

export function addAuditCommand(program: Command): void {
  program
    .command('audit')
    .description('query and export the records kept on disk, newest first')
    .option('--since <day>', 'from this day on, such as 2026-01-31', parseDay)
    .option('--until <day>', 'up to and including this day', parseDay)
    .addOption(new Option('--decision <decision...>', 'only these decisions').choices(AUDIT_DECISIONS))
    .option('--blocked', 'only calls that did not run')
    .option('--tool <name>', 'only this tool')
    .option('--session <id>', 'only this session')
    .option('--agent <id>', 'only this agent')
    .option('--text <text>', 'only records whose tool, arguments, rule, reason or chat title hold all these words')
    .option('--limit <count>', `at most this many (default: ${LISTED_BY_DEFAULT} as text, else all)`, parseCount)
    .addOption(new Option('--format <format>', 'what to print').choices(['text', 'csv', 'json']).default('text'))
    .action(printAudit);
}

async function printAudit(options: AuditOptions): Promise<void> {
  const { since, until, format, decision: decisions, session: sessionId, agent, blocked, tool, text } = options;
  const { limit = format === 'text' ? LISTED_BY_DEFAULT : undefined } = options;
  const files = new AuditFiles(currentEnvironment().guardHome);
  const kept = files.days();
  const days = kept.filter((day) => (!since || day >= since) && (!until || day <= until));
  const { records, total } = await files.query(
    days,
    { decisions, sessionId, agent, blocked, tool, text, limit, kinds: blocked || decisions ? CALL_KINDS : undefined },
    { onUnreadable: (place) => note(`Skipped ${place}: it is not a whole record.`, `已跳过 ${place}：记录不完整。`) },
  );
  if (format !== 'text') output().write(exportRecords(records, format));
  else for (const record of records) console.log(lineOf(record));
  if (kept.length === 0) {
    note(
      `No records in ${files.folder}. They are kept only with audit.keepAfterUnload in the policy.`,
      `${files.folder} 中没有记录。只有在策略中设置 audit.keepAfterUnload 才会保留记录。`,
    );
  } else if (total === 0) note('No record matches.', '没有匹配的记录。');
  else if (records.length < total)
    note(`${records.length} of ${total} records.`, `共 ${total} 条记录，显示 ${records.length} 条。`);
}

/** Goes to standard error, so that an export stays whole. */
function note(en: string, zh: string): void {
  console.error(visible({ en, zh }[language]));
}

function lineOf({ timestamp, decision, toolName, args, matchedRule, reason, kind, cancelled }: AuditRecord): string {
  const given = kind === 'call' ? JSON.stringify(args ?? null) : '';
  const shown = given.length > LONGEST_ARGUMENTS ? `${given.slice(0, LONGEST_ARGUMENTS)}…` : given;
  const label = cancelled ? 'cancelled' : CALL_KINDS.some((it) => it === kind) ? decision : kind;
  return oneLine(
    [timestamp, label.padEnd(13), toolName, shown, matchedRule && `[${matchedRule}]`, reason]
      .filter(Boolean)
      .join('  '),
  );
}

function parseDay(day: string): string {
  if (new Date(day).toJSON()?.slice(0, 10) !== day) throw new InvalidArgumentError('Write a day as 2026-01-31.');
  return day;
}

function parseCount(count: string): number {
  if (!/^[1-9]\d*$/.test(count)) throw new InvalidArgumentError('Write a whole number from 1.');
  return Number(count);
}
