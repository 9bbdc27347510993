import { Command } from 'commander';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { addAuditCommand } from '../../../extension/cli/audit';
import { MINUTE, startGuard } from '../guard/fixture';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** Runs `tool-guard audit` on two days' records. */
async function audit(args: string, keepAfterUnload = true) {
  const g = startGuard({ policy: { audit: { keepAfterUnload } } });
  await g.bash('ls');
  await g.bash('cat .env # 密钥 \u202e\u009b');
  g.clock.jump(24 * 60 * MINUTE);
  await g.call('write', { file_path: 'notes.txt', content: '' }, 'once', { sessionId: 'two' });

  const printed = { out: '', error: '' };
  vi.stubEnv('DSH_TOOL_GUARD_HOME', g.project.environment.guardHome);
  vi.spyOn(console, 'log').mockImplementation((line) => (printed.out += `${line}\n`));
  vi.spyOn(console, 'error').mockImplementation((line) => (printed.error += line));
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed.out += text)));
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  addAuditCommand(program);
  await program.parseAsync(['audit', ...args.split(' ').filter(Boolean)], { from: 'user' });
  return printed;
}

describe('tool-guard audit', () => {
  it.each([
    ['', ['approve_allow', 'reject', 'allow']],
    ['--since 2026-01-16', ['approve_allow']],
    ['--until 2026-01-15 --limit 1', ['reject']],
    ['--decision allow reject', ['reject', 'allow']],
    ['--blocked', ['reject']],
    ['--tool write --session two', ['approve_allow']],
    ['--text 密钥', ['reject']],
  ])('selects records with %j', async (args, decisions) => {
    const { out } = await audit(`${args} --format json`);
    expect(JSON.parse(out).map(({ decision }) => decision)).toEqual(decisions);
  });

  it('prints a line a record, with control characters made visible', async () => {
    const { out } = await audit('--blocked');
    expect(out).toMatch(/^\S+Z {2}reject +bash .*密钥 <U\+202E><U\+009B>.*\[sensitiveFiles\].*\n$/);
  });

  it('keeps its remarks out of an export', async () => {
    const { out, error } = await audit('--format csv --limit 2');
    expect([out.split('\r\n').length, error]).toEqual([4, expect.stringMatching(/2.*3|3.*2/)]);
  });

  it('says why there are no records', async () => {
    expect(await audit('', false)).toEqual({ out: '', error: expect.stringContaining('keepAfterUnload') });
  });

  it.each(['--since yesterday', '--since 2026-02-30', '--limit 0', '--decision maybe'])('refuses %s', async (args) => {
    await expect(audit(args)).rejects.toThrow('invalid');
  });
});
