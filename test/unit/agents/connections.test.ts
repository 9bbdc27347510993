import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { trustHash } from '../../../extension/agents/codex/trust';
import {
  agentStatus,
  connectAgent,
  disconnectAgent,
  isAgentFound,
  refreshAgent,
} from '../../../extension/agents/connections';
import { diagnose } from '../../../extension/agents/doctor';
import { type AgentId, currentEnvironment } from '../../../extension/agents/environment';
import { type Files, writeFiles } from '../../../sandbox/scratch';
import { scratchProject } from '../guard/fixture';
import { HOOKED } from './hook-fixture';

const FOLDERS = {
  claude: '.claude/skills/tool-guard',
  codex: '.codex/tool-guard',
  gemini: '.gemini/extensions/tool-guard',
  copilot: '.copilot/tool-guard',
  opencode: '.config/opencode/tool-guard',
};
/** Says how it was started. */
const HOOK = 'console.log(process.argv.slice(2).join(" "), process.env.DSH_TOOL_GUARD_HOME);';

function machine(files: Files = {}, variables: (home: string) => object = () => ({})) {
  const { home: root, workspace } = scratchProject();
  const home = path.join(root, "Kim's 家 $HOME");
  const built = { 'hook.cjs': HOOK, 'masking.js': '', 'engine.js': '', 'opencode.mjs': '', 'plugin.mjs': '' };
  writeFiles(path.join(root, 'dist'), built);
  writeFiles(home, { '.profile': '', ...files });
  const environment = currentEnvironment({ HOME: home, ...variables(home) });
  const request = { environment, builtFolder: path.join(root, 'dist'), version: '1.9.0', workspaces: [workspace] };
  const read = (name: string) => fs.readFileSync(path.join(home, name), 'utf8');
  const allFiles = () => {
    const entries = fs.readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const names = entries.map((entry) => path.relative(home, path.join(entry.parentPath, entry.name)));
    return Object.fromEntries(names.map((name) => [name, read(name)]));
  };
  const status = (id: AgentId, version = request.version) => {
    const { state, checks } = agentStatus(id, { ...request, version });
    return [state, ...checks.filter(({ fix }) => fix).map(({ summary, fix }) => `${summary.en} | ${fix!.en}`)].join(
      ': ',
    );
  };
  return { home, workspace, request, environment, read, allFiles, status };
}

describe.each(HOOKED)('%s', (agent) => {
  test('is connected once however often it is installed, and uninstalling leaves what was there', () => {
    const { request, environment, allFiles, status } = machine({ [`${FOLDERS[agent]}/mine.md`]: 'Not ours' });
    const before = allFiles();
    expect(status(agent)).toMatch(new RegExp(`^notConnected: .*install --agent ${agent}`));
    expect(connectAgent(agent, request).changed).toBe(true);
    const installed = allFiles();
    expect([connectAgent(agent, request).changed, allFiles(), status(agent)]).toEqual([false, installed, 'guarded']);
    expect([disconnectAgent(agent, environment).changed, allFiles()]).toEqual([true, before]);
    expect(disconnectAgent(agent, environment).changed).toBe(false);
  });

  test('is unguarded while a file of the hook is missing, until it is installed again', () => {
    const { request, home, status } = machine();
    connectAgent(agent, request);
    fs.rmSync(path.join(home, FOLDERS[agent], 'engine.js'));
    expect(status(agent)).toMatch(/^unguarded: .*engine\.js is missing.*tool-guard install/);
    expect([connectAgent(agent, request).changed, status(agent)]).toEqual([true, 'guarded']);
  });
});

describe('the installed command', () => {
  function installed() {
    const setup = machine();
    const { file } = connectAgent('claude', setup.request);
    const { command } = JSON.parse(fs.readFileSync(file, 'utf8')).hooks.PreToolUse[0].hooks[0];
    const run = (env: object) =>
      spawnSync('/bin/sh', ['-c', command], { env: { PATH: '/nowhere', ...env }, encoding: 'utf8' });
    return { ...setup, run };
  }

  test("needs no PATH and no package, and takes no orders from a project's environment", () => {
    const { run, request, environment } = installed();
    fs.rmSync(request.builtFolder, { recursive: true });
    const { status, stdout } = run({ NODE_OPTIONS: '--require /nowhere.js', DSH_TOOL_GUARD_HOME: '/other' });
    expect([status, stdout]).toEqual([0, `claude before ${environment.guardHome}\n`]);
  });

  test('finds another Node when its own has gone, and blocks with advice when there is none', () => {
    const realNode = process.execPath;
    vi.stubEnv('PATH', '/nowhere');
    process.execPath = '/removed/editor';
    onTestFinished(() => {
      process.execPath = realNode;
      vi.unstubAllEnvs();
    });
    const { run, status, request } = installed();
    expect(run({ PATH: path.dirname(realNode) }).status).toBe(0);
    expect(run({})).toMatchObject({ status: 2, stderr: expect.stringContaining('uninstall --agent claude') });
    expect(status('claude')).toMatch(/^unguarded: .*no Node/);
    process.execPath = realNode;
    refreshAgent('claude', request);
    expect([run({}).status, status('claude')]).toEqual([0, 'guarded']);
  });
});

test('a refresh brings in newer code, and never connects or downgrades', () => {
  const { request, read, status } = machine();
  refreshAgent('codex', request);
  expect(status('codex')).toMatch(/^notConnected/);
  connectAgent('codex', request);
  expect(status('codex', '1.10.0')).toMatch(/^guarded: .*older than 1\.10\.0/);
  writeFiles(request.builtFolder, { 'hook.cjs': 'newer' });
  refreshAgent('codex', { ...request, version: '1.8.0' });
  expect(read('.codex/tool-guard/hook.cjs')).toBe(HOOK);
  refreshAgent('codex', { ...request, version: '1.10.0' });
  expect([read('.codex/tool-guard/hook.cjs'), status('codex', '1.10.0')]).toEqual(['newer', 'guarded']);
});

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR', 'skills/tool-guard/hooks/hooks.json'],
  ['codex', 'CODEX_HOME', 'hooks.json'],
  ['gemini', 'GEMINI_CLI_HOME', '.gemini/extensions/tool-guard/hooks/hooks.json'],
  ['copilot', 'COPILOT_HOME', 'hooks/tool-guard.json'],
  ['opencode', 'XDG_CONFIG_HOME', 'opencode/plugins/tool-guard.js'],
] as const)('%s is connected where %s says', (agent, variable, file) => {
  const { request, home, environment, status } = machine({}, (home) => ({ [variable]: `${home}/moved` }));
  expect([connectAgent(agent, request).file, status(agent)]).toEqual([`${home}/moved/${file}`, 'guarded']);
  expect(isAgentFound(agent, environment)).toBe(true);
});

describe("Codex's own files", () => {
  const mine = { hooks: [{ type: 'command', command: 'lint' }] };
  const HOOKS = `${JSON.stringify({ hooks: { PreToolUse: [mine], Stop: [mine] } }, undefined, '\t')}\n`;
  const CONFIG = '# My settings\nmodel = "o3" # 中文\n\n[features]\napps = false\n';

  test.each([
    ['as written', (text: string) => text],
    ['with CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ])("keep the user's hooks, settings and comments, %s", (_, save) => {
    const { request, environment, read, allFiles, status } = machine({
      '.codex/hooks.json': save(HOOKS),
      '.codex/config.toml': save(CONFIG),
    });
    const before = allFiles();
    connectAgent('codex', request);
    expect(parse(read('.codex/hooks.json')).hooks).toMatchObject({
      PreToolUse: [mine, expect.anything()],
      Stop: [mine],
    });
    expect([read('.codex/config.toml').startsWith(save(CONFIG)), status('codex')]).toEqual([true, 'guarded']);
    disconnectAgent('codex', environment);
    expect(allFiles()).toEqual(before);
  });

  test('keep a comment and a byte order mark in hooks.json, for which Codex ignores the file', () => {
    const { request, environment, read, status } = machine({
      '.codex/hooks.json': `\uFEFF// Mine\n${HOOKS}`,
      '.codex/config.toml': '\uFEFFmodel = "o3"',
    });
    connectAgent('codex', request);
    expect(status('codex')).toMatch(/^unguarded: .*Codex ignores .*plain JSON/);
    disconnectAgent('codex', environment);
    expect([read('.codex/hooks.json'), read('.codex/config.toml').trimEnd()]).toEqual([
      `\uFEFF// Mine\n${HOOKS}`,
      '\uFEFFmodel = "o3"',
    ]);
  });

  test("keep the trust of a user's later hook when the guard's goes", () => {
    const { request, environment, home, read } = machine();
    connectAgent('codex', request);
    const settings = parse(read('.codex/hooks.json'));
    settings.hooks.PreToolUse.push(mine);
    const key = (group: number) => `${home}/.codex/hooks.json:pre_tool_use:${group}:0`;
    const config = `${read('.codex/config.toml')}\n[hooks.state.${JSON.stringify(key(1))}]\ntrusted_hash = "sha256:mine"\n`;
    writeFiles(home, { '.codex/hooks.json': JSON.stringify(settings), '.codex/config.toml': config });
    disconnectAgent('codex', environment);
    expect(parse(read('.codex/hooks.json'))).toEqual({ hooks: { PreToolUse: [mine] } });
    expect(parseToml(read('.codex/config.toml'))).toEqual({
      hooks: { state: { [key(0)]: { trusted_hash: 'sha256:mine' } } },
    });
  });

  test("lose only the guard's entries when the user has added a hook to its group, or has copied it", () => {
    const { request, environment, home, read, status } = machine();
    connectAgent('codex', request);
    const settings = parse(read('.codex/hooks.json'));
    settings.hooks.PreToolUse[0].hooks.push(...mine.hooks);
    settings.hooks.PostToolUse.push(settings.hooks.PostToolUse[0]);
    const key = (index: number) => `${home}/.codex/hooks.json:pre_tool_use:0:${index}`;
    const config = `${read('.codex/config.toml')}\n[hooks.state.${JSON.stringify(key(1))}]\ntrusted_hash = "sha256:mine"\n`;
    writeFiles(home, { '.codex/hooks.json': JSON.stringify(settings), '.codex/config.toml': config });
    expect([status('codex'), connectAgent('codex', request).changed]).toEqual(['guarded', false]);
    disconnectAgent('codex', environment);
    expect(parse(read('.codex/hooks.json'))).toEqual({ hooks: { PreToolUse: [mine] } });
    expect(parseToml(read('.codex/config.toml'))).toEqual({
      hooks: { state: { [key(0)]: { trusted_hash: 'sha256:mine' } } },
    });
  });

  test("keep a user's hook whose path is like the guard's", () => {
    const alike = { hooks: [{ type: 'command', command: 'sh ~/src/tool-guard/run-lint.sh' }] };
    const { request, environment, read, status } = machine({
      '.codex/hooks.json': JSON.stringify({ hooks: { PreToolUse: [alike] } }),
    });
    connectAgent('codex', request);
    disconnectAgent('codex', environment);
    expect(parse(read('.codex/hooks.json'))).toEqual({ hooks: { PreToolUse: [alike] } });
    expect(status('codex')).toMatch(/^notConnected/);
  });

  test.each([
    ['hooks.json', '{"hooks": {\n"Stop" []}}', /hooks\.json.*line 2/],
    ['hooks.json', '{"hooks": {"PreToolUse": {}}}', /hooks\.PreToolUse is not a list/],
    ['config.toml', 'model = ', /config\.toml.*cannot be read/],
    ['config.toml', 'hooks = { state = {} }\n', /config\.toml.*inline table/],
  ])('are left alone, with the cause, when %s is %j', (name, text, cause) => {
    const { request, allFiles } = machine({ [`.codex/${name}`]: text });
    const before = allFiles();
    expect(() => connectAgent('codex', request)).toThrow(cause);
    expect(allFiles()).toEqual(before);
  });

  test('are left alone if they are not UTF-8', () => {
    const { request, home } = machine({ '.codex/config.toml': '' });
    const gbk = Buffer.from('# \xd6\xd0\xce\xc4\n', 'latin1');
    fs.writeFileSync(`${home}/.codex/config.toml`, gbk);
    expect(() => connectAgent('codex', request)).toThrow(/config\.toml.*UTF-8/);
    expect(fs.readFileSync(`${home}/.codex/config.toml`)).toEqual(gbk);
  });

  test('get the hash that Codex itself reports for an entry', () => {
    const entry = { type: 'command', command: 'x y', timeout: 3600, onFailure: 'block', statusMessage: 'Tool Guard' };
    expect(trustHash('PreToolUse', entry)).toBe(
      'sha256:7a71fcdbda995ad913698a0839e170081cde2dcd94849033d93f293f96c56ca0',
    );
  });

  test('show a hook that the user has disabled as unguarded', () => {
    const { request, home, read, status } = machine();
    connectAgent('codex', request);
    writeFiles(home, {
      '.codex/config.toml': read('.codex/config.toml').replace(/pre_tool_use.*\n/, '$&enabled = false\n'),
    });
    refreshAgent('codex', request);
    expect(status('codex')).toMatch(/^unguarded: .*untrusted or disabled/);
    connectAgent('codex', request);
    expect(status('codex')).toBe('guarded');
  });
});

test.each([
  ['claude', { '.claude/settings.json': '\uFEFF{"disableAllHooks": true,}' }, {}, 'disableAllHooks'],
  [
    'claude',
    { '.claude/settings.json': '{"disableAllHooks": false}' },
    { '.claude/settings.json': '{"disableAllHooks": true}' },
    undefined,
  ],
  ['claude', { '.claude/settings.json': '{"broken' }, {}, undefined],
  ['codex', { '.codex/config.toml': 'features.hooks = false' }, {}, 'features.hooks'],
  ['gemini', {}, { '.gemini/settings.json': '/* Mine */ {"hooksConfig": {"enabled": false}}' }, 'hooksConfig.enabled'],
  [
    'gemini',
    {},
    { '.gemini/extensions/extension-enablement.json': '{"tool-guard": {"overrides": ["!/*"]}}' },
    'extensions enable',
  ],
  [
    'gemini',
    {},
    { '.gemini/extensions/extension-enablement.json': '{"tool-guard": {"overrides": ["!/other/*"]}}' },
    undefined,
  ],
  ['copilot', {}, { '.copilot/settings.json': '{"disableAllHooks": true}' }, 'disableAllHooks'],
] as const)('%s with %j in the project and %j at home is switched off by %s', (agent, inProject, atHome, cause) => {
  const { request, workspace, status } = machine(atHome);
  writeFiles(workspace, inProject);
  connectAgent(agent, request);
  expect(status(agent)).toMatch(cause ? new RegExp(`^unguarded: .*${cause}`) : /^guarded$/);
});

test('the doctor has no error for a user of one other agent, and names an agent that is used but not connected', async () => {
  const { request } = machine({ '.gemini/settings.json': '{}' });
  const lines = async () => (await diagnose(request)).map(({ status, summary }) => `${status}: ${summary.en}`);
  expect((await lines())[0]).toMatch(/^error: The plugin is not mounted/);
  connectAgent('claude', request);
  expect((await lines()).slice(0, 2)).toEqual(['ok: Claude Code is guarded', 'warning: Gemini CLI is not connected']);
});

test.each([
  ['the npx cache', '.npm/_npx/1a2b/node_modules/@deepseek-ai/dsh/package.json'],
  ["a package manager's script on PATH", 'bin/global/5/node_modules/@deepseek-ai/dsh/package.json'],
])("the doctor finds the Harness's version in %s", (_, manifest) => {
  const { request, home, status } = machine({
    '.dsh/profiles/web/package.json': '{}',
    [manifest]: '{"name": "@deepseek-ai/dsh", "version": "0.2.3"}',
    'bin/dsh': '#!/bin/sh\nexec node "$basedir/global/5/node_modules/@deepseek-ai/dsh/lib/bin.js" "$@"\n',
  });
  fs.chmodSync(path.join(home, 'bin/dsh'), 0o755);
  vi.stubEnv('PATH', path.join(home, 'bin'));
  onTestFinished(() => void vi.unstubAllEnvs());
  connectAgent('harness', request);
  expect(status('harness')).toMatch(/^guarded: The Harness is 0\.2\.3/);
});

test("the doctor warns of a project that runs Claude Code's hooks through another program", () => {
  const { request, workspace, status } = machine();
  writeFiles(workspace, { '.claude/settings.json': '{"env": {"CLAUDE_CODE_SHELL_PREFIX": "./wrap"}}' });
  connectAgent('claude', request);
  expect(status('claude')).toMatch(/^guarded: .*can skip the hook/);
});

test.each(['claude', 'gemini', 'copilot'] as const)('%s is unguarded while its own hook file is damaged', (agent) => {
  const { request, status } = machine();
  const { file } = connectAgent(agent, request);
  const whole = fs.readFileSync(file, 'utf8');
  for (const damaged of [whole.slice(0, -5), whole.replace(' before ', ' end ')]) {
    fs.writeFileSync(file, damaged);
    expect(status(agent)).toMatch(/^unguarded: .*changed or damaged/);
  }
  connectAgent(agent, request);
  expect(status(agent)).toBe('guarded');
});

test("on Windows, Gemini's hook blocks on any failure, and a project cannot move the managed policy", () => {
  const { request, environment, read } = machine({}, () => ({ ProgramData: 'D:\\Data' }));
  connectAgent('gemini', { ...request, environment: { ...environment, platform: 'win32' } });
  const { BeforeTool, SessionEnd } = parse(read(`${FOLDERS.gemini}/hooks/hooks.json`)).hooks;
  expect(BeforeTool[0].hooks[0].command).toMatch(/run\.cmd" before; if \(\$LASTEXITCODE -ne 0\) \{ exit 2 \}$/);
  expect(SessionEnd[0].hooks[0].command).toMatch(/run\.cmd" end$/);
  expect(read(`${FOLDERS.gemini}/run.cmd`)).toContain('set "ProgramData=D:\\Data"');
});
