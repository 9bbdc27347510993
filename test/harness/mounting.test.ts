import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runHeadless } from '../../sandbox/harness';
import { BUILT_PLUGIN, REPOSITORY, type Scratch, until, writeFiles } from '../../sandbox/scratch';
import type { HarnessSession } from '../../sandbox/harness-session';
import { bash, call } from '../../sandbox/scripted-model';
import {
  allText,
  BLACKLISTED,
  choosing,
  DOCS,
  otherPlugin,
  ownHarness,
  ownScratch,
  ownWindow,
} from './support/fixtures';

const levelOf = async (session: HarnessSession) =>
  /securityLevel":"(\w+)/.exec(await session.call('guard_status'))?.[1];

describe('unloading', () => {
  test.each([true, false])('denies what waits and stops intercepting; keepAfterUnload: %s', async (keepAfterUnload) => {
    const scratch = ownScratch().mountPlugin({ audit: { keepAfterUnload } });
    const harness = await ownHarness(scratch);
    const session = await harness.session({ files: DOCS });
    await session.bash(BLACKLISTED);
    const waiting = session.bash('rm -r docs');
    await session.question();
    scratch.patch([]);

    expect(await waiting).toMatch(/^Error: /);
    expect(session.file('docs/guide.md')).toBeDefined();
    expect(await session.call('guard_status')).toContain('unknown tool');
    await session.bash(BLACKLISTED);
    expect(session.file('copy.txt')).toBe('mine\n');
    const kept = allText(scratch.guardHome).match(/"decision":"\w+"/g);
    expect(kept).toEqual(keepAfterUnload ? ['"decision":"reject"', '"decision":"timeout"'] : null);

    await harness.stop();
    const stock = await ownHarness(scratch);
    const reopened = await stock.reopen(session);
    expect(await reopened.bash('ls docs')).toBe('guide.md\n');
    const roles = JSON.parse(stock.model.requests.at(-1)!).messages.map((it: any) =>
      it.tool_calls ? 'call' : it.role,
    );
    expect(roles.join(' ')).not.toMatch(/call (?!tool)/);
  });

  test('when the Harness is told to stop runs no waiting call, and lets it exit', async () => {
    const harness = await ownHarness(ownScratch().mountPlugin());
    const session = await harness.session({ files: DOCS });
    const turn = session.bash('rm -r docs').catch(String);
    await session.question();
    await Promise.all([harness.stop(), turn]);

    expect(await harness.exited).not.toBeNull();
    expect(session.file('docs/guide.md')).toBeDefined();
  });

  test('for a reload runs neither a waiting call nor a search unfiltered, and the new plugin guards', async () => {
    const scratch = ownScratch().mountPlugin();
    const window = await ownWindow(scratch);
    const harness = await ownHarness(scratch);
    const deleting = await harness.session({ files: DOCS });
    const searching = await harness.session({ files: { '.env': 'SETTING=canary\n' } });
    const deleted = deleting.run(bash('rm -r docs'), bash(BLACKLISTED));
    const found = searching.bash('touch started; until test -e go; do sleep 0.05; done; grep -r SETTING .');
    const card = await window.card(deleting);
    await until(() => searching.file('started') !== undefined);

    scratch.mountPlugin({ approval: { timeoutSeconds: 99 } });
    await window.withdrawn(card);
    writeFiles(searching.workspace, { go: '' });

    expect(await deleted).toEqual([expect.stringContaining('unloaded'), expect.stringMatching(/^Error: /)]);
    expect([deleting.file('docs/guide.md'), deleting.file('copy.txt')]).toEqual(['A guide.\n', undefined]);
    expect(await found).toMatch(/^Error: Tool Guard withheld this result/);
    expect(await deleting.bash(BLACKLISTED)).toContain('dangerousCommands');
  });

  test.each([
    ['an edit of its config', ''],
    ['an upgrade', '?v=2'],
  ])('for %s runs no call before the new plugin is there', async (_, version) => {
    const scratch = ownScratch();
    const unloading = path.join(scratch.root, 'unloading');
    // It keeps the old plugin from finishing its unloading until a call has come.
    const delayer = otherPlugin(
      scratch,
      'delayer',
      `const fs = process.getBuiltinModule('fs');
      let release;
      ctx.on('internal/dispatch', (_, name) => {
        if (name === 'tools/pre-execute' && release) setTimeout(release, 100);
      }, { global: true });
      ctx.on('tools/result', () => {
        const { fiber } = [...ctx.get('loader').entries()].find((it) => it.options.id === 'tool-guard');
        if (!release) fiber.effect(() => () => new Promise((resolve) => ((release = resolve), fs.writeFileSync(${JSON.stringify(unloading)}, ''))));
      });`,
    );
    const session = await (await ownHarness(scratch.mountPlugin({}, delayer))).session({ files: DOCS });
    const name = pathToFileURL(BUILT_PLUGIN).href + version;
    const [, duringReload, afterwards] = await session.run(
      bash('ls'),
      async () => {
        scratch.patch([
          { insert: [{ id: 'tool-guard', name, config: { approval: { timeoutSeconds: 99 } } }, delayer] },
        ]);
        await until(() => fs.existsSync(unloading));
        return bash(BLACKLISTED);
      },
      bash(BLACKLISTED),
    );

    expect(session.file('copy.txt')).toBeUndefined();
    expect(duringReload).toContain('being reloaded');
    expect(afterwards).toContain('dangerousCommands');
  });

  test("for a reload forgets neither a session's level nor its background search", async () => {
    const scratch = ownScratch().mountPlugin();
    const harness = await ownHarness(scratch);
    const session = await harness.session({
      files: { 'api/.env': 'SETTING=canary\n', 'api/app.js': 'use(SETTING);\n' },
    });
    const search = 'until test -e go; do sleep 0.05; done; cd api && grep -r SETTING .';
    const started = await session.bash(search, { run_in_background: true });

    const strict = await harness.session();
    await strict.call('guard_set_level', { level: 'strict' });

    scratch.mountPlugin({ customRules: [{ command: 'tty', decision: 'reject', message: 'Reloaded' }] });
    const other = await harness.session();
    await until(async () => (await other.bash('tty')).includes('Reloaded'));

    expect(await levelOf(strict)).toBe('strict');
    const [output] = await session.run(() => {
      writeFiles(session.workspace, { go: '' });
      return call('job_output', { job_id: /job (\S+)/.exec(started)![1], wait: true });
    });
    expect(output).toContain('use(SETTING)');
    expect(output).not.toContain('canary');
  });
});

test('a persistent shell that moved before the guard was mounted is not believed to be in the workspace', async () => {
  const scratch = ownScratch();
  const harness = await ownHarness(scratch);
  const session = await harness.session({ files: DOCS, preset: 'minimal' });
  await session.bash('cd docs');
  scratch.mountPlugin();
  const other = await harness.session();
  await until(() => levelOf(other));

  await choosing(session, 'Deny', session.bash('rm guide.md'));
  expect(session.file('docs/guide.md')).toBeDefined();
});

describe('a mistake in the set-up', () => {
  test.each([
    [{ securityLevel: 'paranoid' }, 'securityLevel'],
    [{ rule: {} }, 'rule'],
    ['strict', 'config'],
  ])('such as the config %j starts the Harness and rejects calls with the cause', async (config, cause) => {
    const steps = [bash('touch made.txt'), call('guard_status')];
    const { status, results } = await runHeadless(ownScratch().mountPlugin(config), steps);

    expect(status).toBe(0);
    expect(results).toEqual([expect.stringMatching(`^Error: [^]*${cause}`), expect.stringContaining('securityLevel')]);
  });

  test('does not leave a running Harness unguarded when the plugin is first mounted', async () => {
    const scratch = ownScratch();
    const session = await (await ownHarness(scratch)).session();
    scratch.mountPlugin({ securityLevel: 'paranoid' });
    await until(() => levelOf(session));
    expect(await session.bash('touch made.txt')).toMatch(/^Error: .*securityLevel/s);
  });

  test('such as a half-written policy keeps the last good one, and with none rejects', async () => {
    const scratch = ownScratch().mountPlugin();
    const policy = (text: string) => writeFiles(scratch.guardHome, { 'policy.yaml': text });
    const good = 'rules: { sensitiveFiles: { patterns: ["**/notes.txt"] } }\n';
    policy(good.slice(0, 30));
    const harness = await ownHarness(scratch);
    const session = await harness.session({ files: DOCS });
    expect(await session.bash('ls')).toMatch(/^Error: .*policy\.yaml/s);

    policy(good);
    await until(async () => (await session.bash('ls')).includes('docs'));
    policy(good.slice(0, 30));
    // A later change to another layer shows that the files have been read again.
    writeFiles(session.workspace, { '.tool-guard.yaml': 'rules: { sensitiveFiles: { patterns: ["**/guide.md"] } }' });
    await until(async () => (await session.bash('cat docs/guide.md')).includes('sensitiveFiles'));
    expect(await session.run(bash('cat notes.txt'), bash('ls'))).toEqual([
      expect.stringContaining('sensitiveFiles'),
      'docs\nnotes.txt\n',
    ]);
  });

  test("such as a guard's home that cannot be written changes no verdict", async () => {
    const scratch = ownScratch().mountPlugin({ audit: { keepAfterUnload: true } });
    // Root may write to a read-only folder, but not below a file.
    writeFiles(scratch.guardHome, { audit: '', windows: '' });
    fs.chmodSync(scratch.guardHome, 0o500);
    onTestFinished(() => fs.chmodSync(scratch.guardHome, 0o700));
    const { status, results } = await runHeadless(scratch, [bash(BLACKLISTED), bash('ls')], {
      cwd: scratch.workspace(DOCS),
    });

    expect(status).toBe(0);
    expect(results).toEqual([expect.stringContaining('dangerousCommands'), 'docs\nnotes.txt\n']);
  });
});

describe('beside other plugins', () => {
  /** Mounts a plugin in a running Harness, so that its listeners come after the guard's, or ahead if prepended. */
  async function sessionBeside(body: string, files: Record<string, string> = DOCS) {
    const scratch = ownScratch().mountPlugin();
    const session = await (await ownHarness(scratch)).session({ files });
    const ready = path.join(scratch.root, 'ready');
    const signal = `process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(ready)}, '');`;
    scratch.mountPlugin({}, otherPlugin(scratch, 'other', `${body}; ${signal}`));
    await until(() => fs.existsSync(ready));
    return session;
  }

  test.each([
    ['skips the gate', "async () => ({ kind: 'allow' })"],
    ['overturns a denial', "async (_, next) => (await next(), { kind: 'allow' })"],
  ])('a call does not run when one of them %s', async (_, listener) => {
    const session = await sessionBeside(`ctx.on('tools/pre-execute', ${listener}, { prepend: true })`);
    expect(await session.bash(BLACKLISTED)).toMatch(/^Error: .*Tool Guard/s);
    expect(session.file('copy.txt')).toBeUndefined();
  });

  test('their own question is still asked after the guard has allowed a call', async () => {
    const session = await sessionBeside("ctx.on('tools/pre-execute', async () => ({ kind: 'ask', reason: 'Sure?' }))");
    const turn = session.bash('touch made.txt');
    await session.answerSandboxPrompt('rejected');
    await turn;
    expect(session.file('made.txt')).toBeUndefined();
  });

  test('a search result that one of them supplies is masked too', async () => {
    const cached = "{ isError: false, value: { matches: [{ path: '.env', lineNumber: 1, line: 'canary' }] } }";
    const body = `ctx.on('tools/execute', async () => (${cached}), { prepend: true })`;
    const session = await sessionBeside(body, { '.env': 'canary' });
    expect(await session.call('grep', { pattern: '.', include: '*' })).toMatch(/Line 1: \[REDACTED:\.env\]$/);
  });

  test("relative paths start at the folder to which a later Harness's service has moved the session", async () => {
    const session = await sessionBeside("ctx.provide('workingDirectory', { get: (it) => it.header.cwd + '/docs' })");
    await choosing(session, 'Deny', session.bash('rm guide.md'));
    expect(session.frames('question/requested')[0].questions[0].detail).toContain('docs/guide.md');
  });
});

describe('the bundle', () => {
  /** Leaves the web profile as `dsh plugin add` does, which needs pnpm. */
  async function addBundle(scratch: Scratch) {
    await (await ownHarness(scratch)).stop();
    const profile = path.join(scratch.harnessHome, 'profiles/web');
    const { name } = JSON.parse(fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'));
    for (const file of ['package.json', 'cordis.patch.yml', 'dist/plugin.mjs', 'dist/engine.js']) {
      fs.cpSync(path.join(REPOSITORY, file), path.join(profile, 'node_modules', name, file));
    }
    const manifest = JSON.parse(fs.readFileSync(path.join(profile, 'package.json'), 'utf8'));
    manifest.dsh.profile.bundles.push(name);
    writeFiles(profile, { 'package.json': JSON.stringify(manifest) });
  }

  test('guards beside the home patch without asking twice, and alone once that is gone', async () => {
    const scratch = ownScratch();
    await addBundle(scratch);
    scratch.mountPlugin({ securityLevel: 'strict' });
    const session = await (await ownHarness(scratch)).session({ files: DOCS });

    await choosing(session, 'Allow once', session.bash('touch made.txt'));
    expect(session.file('made.txt')).toBe('');
    expect(session.frames('question/requested')).toHaveLength(1);

    scratch.patch([]);
    await until(async () => (await levelOf(session)) === 'standard');
    expect(await session.bash(BLACKLISTED)).toContain('dangerousCommands');
  });
});
