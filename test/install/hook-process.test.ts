// The built hook as a process, whose socket is not node:net's. It runs under this Node and under the Harness's newer one.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listWindows, windowFile } from '../../extension/bridge/discovery';
import { REPOSITORY } from '../../sandbox/scratch';
import { recordedAgent } from '../unit/agents/hook-fixture';

const NODES = [process.execPath, path.join(REPOSITORY, 'test/dsh/node_modules/node/bin/node')];

describe.each(NODES.map((node, index) => [['this Node', "the Harness's Node"][index], node]))('under %s', (_, node) => {
  /** Without `engine.js` beside it, the hook can answer only through a window. */
  function built(files = ['hook.cjs']) {
    const agent = recordedAgent('claude');
    const { home, workspace } = agent.project;
    for (const name of files) fs.copyFileSync(path.join(REPOSITORY, 'dist', name), path.join(home, name));
    const start = (tool_name: string, tool_input: object) => {
      const input = JSON.stringify({ ...agent.find('before').input, tool_name, tool_input });
      const env = { HOME: home, CLAUDE_PROJECT_DIR: workspace };
      return execa(node, [path.join(home, 'hook.cjs'), 'claude', 'before'], {
        input,
        env,
        extendEnv: false,
        reject: false,
        all: true,
      });
    };
    return { ...agent, start };
  }

  test('a window answers without the engine, also for a call of many megabytes', async () => {
    const { start, openWindow } = built();
    await openWindow();
    expect(await start('Write', { file_path: 'big.txt', content: '字 '.repeat(2_000_000) })).toMatchObject({
      exitCode: 0,
      all: '',
    });
    expect(await start('Bash', { command: 'cat .env' })).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('sensitive file'),
    });
  });

  test('with neither a window nor the engine, the call is denied', async () => {
    expect((await built().start('Bash', { command: 'ls' })).stdout).toMatch(/"deny".*engine\.js/);
  });

  test('a card goes when its hook is ended', async () => {
    const { start, openWindow } = built();
    const { card, snapshot } = await openWindow();
    const hook = start('Bash', { command: 'rm notes.txt' });
    await card();
    hook.kill();
    await expect.poll(() => snapshot().cards).toEqual([]);
  });

  test('a waiting call comes back as a card after its window has reloaded', async () => {
    const { start, openWindow } = built();
    const before = await openWindow();
    const hook = start('Bash', { command: 'rm notes.txt' });
    // A hook prints line ends once it knows that it waits.
    await once(hook.stdout, 'data');
    before.bridge.close();
    await once(hook.stdout, 'data');
    const { guard, card } = await openWindow();
    guard.answer((await card()).id, { kind: 'deny' });
    expect((await hook).stdout).toMatch(/"deny".*The user denied/);
  });

  test.each(['has gone', 'hangs up', 'hangs'])('when the window %s, the hook judges by itself', async (fault) => {
    const { start, openWindow, project } = built(['hook.cjs', 'engine.js']);
    const { guardHome } = project.environment;
    const { bridge } = await openWindow();
    const [record] = listWindows(guardHome);
    bridge.close();
    const listener = net.createServer((socket) => (fault === 'hangs' ? socket.resume() : socket.destroy()));
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const stale = { ...record, port: (listener.address() as net.AddressInfo).port };
    if (fault === 'has gone') listener.close();
    else onTestFinished(() => void listener.close());
    fs.writeFileSync(windowFile(guardHome, stale), JSON.stringify(stale), { mode: 0o600 });
    expect((await start('Bash', { command: 'cat .env' })).stdout).toMatch(/"deny".*sensitive file/);
  });
});
