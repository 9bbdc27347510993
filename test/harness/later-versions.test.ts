// Later Harness versions cannot be installed, so a small plugin gives the tested one each of their shapes.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runHeadless, WebHarness } from '../../sandbox/harness';
import { REPOSITORY, Scratch } from '../../sandbox/scratch';
import { bash, call } from '../../sandbox/scripted-model';
import { execaSync } from 'execa';
import { DOCS, otherPlugin, ownHarness, ownScratch, ownWindow } from './support/fixtures';

/** Each tool only says that it has run. */
const LATER_TOOLS = `for (const name of ['apply_patch', 'subagent_codex', 'plugin_manager', 'document_convert', 'schedule_delete']) {
  const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] };
  ctx.tools.register({ name, description: name, parameters: { type: 'object' }, output, execute: async () => name + ' has run' });
}`;

const patch = (...lines: string[]) => ({ input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });

let scratch: Scratch;
let harness: WebHarness;
beforeAll(async () => {
  scratch = new Scratch();
  harness = await WebHarness.start(scratch.mountPlugin({}, otherPlugin(scratch, 'later-tools', LATER_TOOLS)));
});
afterAll(async () => {
  await harness?.stop();
  scratch.remove();
});

test('a patch runs, waits with its diff or is refused, by what it does', async () => {
  const window = await ownWindow(scratch);
  const session = await harness.session({ files: DOCS });
  expect(await session.call('apply_patch', patch('*** Update File: notes.txt', '@@', '-mine', '+ours'))).toBe(
    'apply_patch has run',
  );
  const mount = path.join(scratch.harnessHome, 'cordis.patch.yml');
  expect(await session.call('apply_patch', patch(`*** Delete File: ${mount}`))).toContain('selfProtection');
  expect(
    await window.answering(session, 'deny', session.call('apply_patch', patch('*** Delete File: docs/guide.md'))),
  ).toContain('denied');
  const overwriting = session.call('apply_patch', patch('*** Add File: notes.txt', '+ours'));
  const card = await window.card(session);
  expect(card.diffPath).toBe(path.join(session.workspace, 'notes.txt'));
  await window.answer(card, { kind: 'once' });
  expect(await overwriting).toBe('apply_patch has run');
});

test('the other new tools are known, and starting an outside agent asks', async () => {
  const session = await harness.session({ files: { '.env': 'COLOR=teal' } });
  expect(await session.call('schedule_delete', { id: '1' })).toBe('schedule_delete has run');
  expect(await session.call('plugin_manager', { action: 'list_plugins' })).toBe('plugin_manager has run');
  expect(await session.call('document_convert', { input: '.env', format: 'txt' })).toContain('sensitiveFiles');
  const turn = session.call('subagent_codex', { description: 'Tidy', prompt: 'Tidy up' });
  const question = await session.question();
  expect(question.text).toContain("another product's agent");
  await question.choose('Deny');
  expect(await turn).toContain('denied');
});

test("the whole web API is closed to the agent, and the user's own server is not", async () => {
  const session = await harness.session();
  expect(await session.bash(`curl -s ${harness.url}/`)).toContain('own web API');
  expect(await session.bash('curl -s "$DSH_WEB_URL/"')).toContain('own web API');
  expect(await session.bash(`curl -s ${harness.model.url}/api/respond`)).toBe('{}');
});

test('services that have changed their shape refuse no call, and the language is still found', async () => {
  const own = ownScratch();
  const reshape = `ctx.inject(['settings'], ({ settings }) => {
    const prototype = Object.getPrototypeOf(settings);
    const { get } = prototype;
    // The tested Harness still needs the method for its other settings.
    Object.defineProperty(prototype, 'get', { get: () => (/plugin\\.mjs/.test(new Error().stack) ? undefined : get) });
    prototype.describe = () => [{ ns: 'locale', value: { preference: 'zh' } }];
  });
  ctx.provide('workingDirectory', { ensure() {} });`;
  const session = await (
    await ownHarness(own.mountPlugin({}, otherPlugin(own, 'reshape', reshape)))
  ).session({ files: DOCS });
  expect(await session.bash('cat notes.txt')).toContain('mine');
  const turn = session.bash('rm -r docs');
  const question = await session.question();
  await question.choose('拒绝');
  expect([await turn, question.text]).toEqual([expect.stringContaining('denied'), expect.stringContaining('删除')]);
});

test('with DSH_HOME=~/x, the Harness is guarded, and the doctor finds its version without the profile links', async () => {
  const own = ownScratch();
  const env = {
    ...own.env,
    DSH_HOME: '~/x',
    PATH: `${path.join(REPOSITORY, 'test/dsh/node_modules/.bin')}${path.delimiter}${own.env.PATH}`,
  };
  const workspace = own.workspace({ '.env': 'COLOR=teal' });
  const toolGuard = (command: string) =>
    execaSync(process.execPath, [path.join(REPOSITORY, 'dist/cli.js'), command], {
      env,
      extendEnv: false,
      cwd: workspace,
    }).stdout;
  toolGuard('install');
  expect(fs.existsSync(path.join(workspace, '~'))).toBe(false);
  expect(toolGuard('doctor')).toContain(`No Harness has ever used ${own.home}/x`);

  const { results } = await runHeadless(own, [call('read', { file_path: '.env' }), bash('echo fine')], {
    cwd: workspace,
    env: { DSH_HOME: '~/x' },
  });
  expect(results).toEqual([expect.stringContaining('sensitiveFiles'), expect.stringContaining('fine')]);
  fs.rmSync(path.join(own.home, 'x/profiles/node_modules'), { recursive: true });
  expect(toolGuard('doctor')).toMatch(/headless is guarded[^]*The Harness is 0\.1\.0-rc\.8/);
});
