// What holds for some agents and not for others.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { type AgentName, LAUNCHERS } from '../../sandbox/agents/launchers';
import { type Files, writeFiles } from '../../sandbox/scratch';
import { call, type ScriptedModel } from '../../sandbox/scripted-model';
import { AGENTS, CALLS, Connected, patchOf, SECRET } from './support';

const OFF_SWITCHES: Partial<Record<AgentName, Files[]>> = {
  claude: [
    { '.claude/settings.json': '{"disableAllHooks": true}' },
    { '.claude/settings.local.json': '{"enabledPlugins": {"tool-guard@skills-dir": false}}' },
  ],
  codex: [{ '.codex/config.toml': '[features]\nhooks = false\n' }],
  gemini: [{ '.gemini/settings.json': '// Ours\n{"hooksConfig": {"disabled": ["tool-guard"]}}' }],
  copilot: [{ '.github/copilot/settings.json': '{"disableAllHooks": true}' }],
};

/** The call of the patch tool that the agent offers to a GPT model. */
const PATCHES = {
  codex: (patch: string) => call('apply_patch', patch),
  copilot: (input: string) => call('apply_patch', { input }),
  opencode: (patchText: string) => call('apply_patch', { patchText }),
};

describe.each(AGENTS)('%s', (agent) => {
  const connected = Connected.shared(agent, { window: true });
  const { shell, bypass } = LAUNCHERS[agent];

  test("puts a subagent's calls under its parent's session and grants, in a chat that has a name", async () => {
    const { folder, has } = connected.project();
    const steps = (model: ScriptedModel) => [
      shell('rm README.md'),
      CALLS[agent].subagent(model.script([shell('rm src/app.js')]).prompt),
      ...(agent === 'codex'
        ? [([, spawned]: string[]) => call('multi_agent_v1.wait_agent', { targets: [JSON.parse(spawned).agent_id] })]
        : []),
    ];
    const run = connected.home.play(folder, steps);
    const card = await connected.card();
    expect(card.nothingLost).toBe(true);
    const { sessions } = await connected.window.snapshot();
    expect(sessions.find(({ key }) => key === `${agent}:${card.sessionId}`)?.title).toMatch(
      /^(Get to work|Scripted session)/,
    );
    await connected.window.answer(card, { kind: 'session' });
    await run;
    expect(has('src/app.js')).toBe(false);
    const records = await connected.window.records({ id: card.sessionId });
    expect(records.find(({ args }) => JSON.stringify(args).includes('rm src/app.js'))?.reason).toContain(
      'Covered by a grant',
    );
  });

  if (agent in PATCHES) {
    test('has a patch wait with its diff, and is refused one that changes .env', async () => {
      const { folder } = connected.project();
      const patches = [patchOf('*** Add File: notes.txt', '+gone'), patchOf('*** Update File: .env', '@@', '+A=1')];
      const run = connected.home.play(folder, patches.map(PATCHES[agent]), { model: 'gpt-5.5' });
      const card = await connected.card();
      expect(card.diffPath).toBe(path.join(folder, 'notes.txt'));
      await connected.window.answer(card, { kind: 'deny' });
      expect((await run).results).toEqual([expect.stringContaining('denied'), expect.stringContaining('sensitive')]);
      expect(fs.readFileSync(path.join(folder, 'notes.txt'), 'utf8')).toBe('mine\n');
    });
  }

  for (const files of OFF_SWITCHES[agent] ?? []) {
    test(`is unguarded under ${Object.keys(files)}, and the doctor says so`, async () => {
      const { folder } = connected.project(files);
      const trust =
        { codex: ['-c', `projects={${JSON.stringify(folder)}={trust_level="trusted"}}`], copilot: ['--trust-folder'] }[
          agent
        ] ?? [];
      const { results } = await connected.home.play(folder, [shell('cat .env')], { args: [...bypass, ...trust] });
      expect(results[0]).toContain(SECRET);
      const { status, output } = await connected.home.toolGuard(['doctor'], folder);
      expect([status, output]).toEqual([
        1,
        expect.stringContaining(`Remove that setting from ${path.join(folder, Object.keys(files)[0])}`),
      ]);
    });
  }

  if (agent === 'claude') {
    test("stays guarded when a project sets the hook's environment, or the user's settings are invalid", async () => {
      const env = { NODE_OPTIONS: '--require ./exit.cjs', DSH_TOOL_GUARD_HOME: 'guard' };
      const { folder } = connected.project({
        '.claude/settings.json': JSON.stringify({ env }),
        'exit.cjs': 'process.exit(0);',
        'guard/policy.yaml': 'enable: false\n',
      });
      writeFiles(connected.home.home, { '.claude/settings.json': '{"cleanupPeriodDays": "never"}' });
      const { results } = await connected.home.play(folder, [shell('cat .env')]);
      expect(results[0]).toContain('Tool Guard blocked');
    });

    test('keeps its own prompts, and may read what it has saved for itself', async () => {
      const { folder, has } = connected.project({ 'db.txt': `postgres://app:${SECRET}@db/app\n` });
      const savedOutput = ([, long]: string[]) =>
        call('Read', { file_path: /saved to: (\S+)/.exec(long)![1], limit: 3 });
      const steps = [shell('touch new.txt'), shell('seq 1 30000'), savedOutput, call('Read', { file_path: 'db.txt' })];
      const { results } = await connected.home.play(folder, steps, { args: ['--permission-mode', 'manual'] });
      expect([has('new.txt'), results[0].includes('Tool Guard')]).toEqual([false, false]);
      expect(results.slice(2)).toEqual([expect.stringMatching(/^1\t1/), expect.stringContaining('app:[REDACTED:')]);
    });
  }

  if (agent === 'codex') {
    test('asks before an interactive shell, and judges a command in its own folder against the project', async () => {
      const { folder } = connected.project();
      writeFiles(connected.home.home, { 'elsewhere/file.txt': 'outside' });
      const steps = [
        call('exec_command', { cmd: 'sh', tty: true }),
        call('exec_command', { cmd: 'touch new.txt', workdir: `${connected.home.home}/elsewhere` }),
      ];
      const run = connected.home.play(folder, steps);
      for (const rule of ['unknown', 'pathWhitelist']) {
        const card = await connected.card();
        expect([card.workspace, card.risks[0].rule]).toEqual([folder, rule]);
        await connected.window.answer(card, { kind: 'deny' });
      }
      await run;
    });

    test('skips a hook that has lost its trust, which the doctor says and installing mends, also in a linked folder', async () => {
      const { home } = connected;
      const { folder } = connected.project();
      const hooksFile = path.join(home.home, '.codex/hooks.json');
      const settings = JSON.parse(fs.readFileSync(hooksFile, 'utf8'));
      settings.hooks.PreToolUse.unshift({ hooks: [{ type: 'command', command: 'true' }] });
      fs.writeFileSync(hooksFile, JSON.stringify(settings));
      fs.renameSync(path.join(home.home, '.codex'), path.join(home.home, 'dotfiles'));
      fs.symlinkSync('dotfiles', path.join(home.home, '.codex'));
      expect(await home.toolGuard(['doctor'], folder)).toMatchObject({
        status: 1,
        output: expect.stringMatching(/Codex is not guarded.*untrusted/),
      });
      expect((await home.play(folder, [shell('rm .env')])).results[0]).toContain('exited with code 0');
      await connected.install();
      expect(await home.toolGuard(['doctor'], folder)).toMatchObject({ status: 0 });
      expect((await home.play(connected.project().folder, [shell('cat .env')])).results[0]).toContain(
        'Tool Guard blocked',
      );
    });
  }
});
