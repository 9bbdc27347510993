import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { TIMEOUT_SECONDS } from '../../../extension/agents/hooks/events';
import { CANARY } from '../../support/project';
import { HOOKED, recordedAgent } from './hook-fixture';

const inClaudeForm = (permissionDecision: string, permissionDecisionReason: unknown) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});

/** The only forms that each agent takes for a denial, and for a replaced result. */
const DENIALS = {
  claude: (reason) => inClaudeForm('deny', reason),
  codex: (reason) => inClaudeForm('deny', reason),
  gemini: (reason) => ({ decision: 'deny', reason }),
  copilot: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  opencode: (reason) => ({ deny: reason }),
};
const REPLACED_OUTPUT = {
  claude: (answer) => answer.hookSpecificOutput.updatedToolOutput.stdout,
  codex: (answer) => answer.decision === 'block' && answer.reason,
  gemini: (answer) => answer.decision === 'deny' && answer.reason,
  copilot: (answer) => answer.modifiedResult.textResultForLlm,
  opencode: (answer) => answer.output,
};

describe.each(HOOKED)('the hook of %s', (agent) => {
  const denial = (text: string) => DENIALS[agent](expect.stringContaining(text));

  describe.each(['a window', 'no window'])('with %s', (mode) => {
    async function start() {
      const hook = recordedAgent(agent);
      if (mode === 'a window') await hook.openWindow();
      return hook;
    }

    test('is silent on a harmless call and its result, and loads the engine only if it must', async () => {
      const { send, loadEngine } = await start();
      expect([await send('before', 'echo harmless'), await send('after', 'echo harmless')]).toEqual([
        undefined,
        undefined,
      ]);
      expect(await send('before', 'new.txt')).toBeUndefined();
      expect(loadEngine.mock.calls.length > 0).toBe(mode === 'no window');
    });

    test('denies the read of a sensitive file', async () => {
      expect(await (await start()).send('before', 'secrets.yml')).toEqual(denial('sensitive file config/secrets.yml'));
    });

    test('masks a secret by its shape, and the lines that a search found in a sensitive file', async () => {
      const { send } = await start();
      expect(REPLACED_OUTPUT[agent](await send('after', 'postgres://'))).toContain('app:[REDACTED:URL_PASSWORD]@db');
      await send('before', 'COLOR:');
      const searched = await send('after', agent === 'claude' || agent === 'codex' ? 'grep -r' : '"pattern"');
      expect(REPLACED_OUTPUT[agent](searched)).toContain('COLOR: [REDACTED:COLOR]');
      expect(JSON.stringify(searched)).not.toContain(CANARY);
    });

    test('withholds a result that it cannot mask', async () => {
      const { run, find } = await start();
      const answer = await run(find('after', 'postgres://'), {
        loadMasking: () => Promise.reject(new Error('No such file')),
      });
      expect(REPLACED_OUTPUT[agent](answer)).not.toContain('postgres');
      expect(JSON.stringify(answer)).toMatch(/withheld this result.*No such file/);
    });
  });

  test('follows the answer in the window, where the chat has its name', async () => {
    const { send, openWindow } = recordedAgent(agent);
    const { guard, card, snapshot } = await openWindow();
    if (agent !== 'opencode') await send('prompt');
    const denied = send('before', 'rm notes.txt');
    guard.answer((await card()).id, { kind: 'deny' });
    expect(await denied).toEqual(denial('The user denied'));
    const allowed = send('before', 'rm notes.txt');
    guard.answer((await card()).id, { kind: 'session' });
    expect([await allowed, await send('before', 'rm notes.txt')]).toEqual([undefined, undefined]);
    const title = agent === 'opencode' ? '' : expect.stringContaining('Get to work');
    expect(snapshot().sessions.map((it) => [it.key, it.title])).toEqual([[`${agent}:id-0`, title]]);
  });

  test('forgets a grant when the session ends', async () => {
    const { send, openWindow } = recordedAgent(agent);
    const { guard, card } = await openWindow();
    const first = send('before', 'rm notes.txt');
    guard.answer((await card()).id, { kind: 'session' });
    await first;
    await send('end');
    const second = send('before', 'rm notes.txt');
    guard.answer((await card()).id, { kind: 'deny' });
    expect(await second).toEqual(denial('The user denied'));
  });

  test("with no window, uses the agent's own prompt only where that is safe", async () => {
    const answer = await recordedAgent(agent).send('before', 'rm notes.txt');
    const question = expect.stringContaining('notes.txt');
    const asking = {
      claude: inClaudeForm('ask', question),
      copilot: { permissionDecision: 'ask', permissionDecisionReason: question },
    };
    expect(answer).toEqual(asking[agent] ?? denial('nobody can be asked'));
  });

  test.each(['', '{"cut off', '[]', '{}', `{"text": ${CANARY}}`])('denies on the input %j', async (text) => {
    const { run, find } = recordedAgent(agent);
    const answer = await run(find('before'), { readInput: () => text });
    expect(answer).toEqual(denial('could not check this call'));
    expect(JSON.stringify(answer)).not.toContain(CANARY.slice(0, 6));
  });

  test("denies when the engine is missing, and when it has not answered before the agent's own timeout", async () => {
    const { run, find } = recordedAgent(agent);
    expect(await run(find('before'), { loadEngine: () => Promise.reject(new Error('No such file')) })).toEqual(
      denial('No such file'),
    );
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const stuck = run(find('before'), { loadEngine: () => new Promise(() => {}) });
    await vi.advanceTimersByTimeAsync((TIMEOUT_SECONDS.before - 60) * 1000);
    expect(await stuck).toEqual(denial('No answer came in time'));
  });
});

test.each(['claude', 'gemini', 'copilot', 'opencode'] as const)(
  "a subagent of %s calls in its parent's session",
  async (agent) => {
    const { send, openWindow } = recordedAgent(agent);
    const { guard, card } = await openWindow();
    const answer = send('before', 'rm todo.txt');
    const { id, sessionId } = await card();
    guard.answer(id, { kind: 'once' });
    expect([sessionId, await answer]).toEqual(['id-0', undefined]);
  },
);

test("the workspace is the project, and relative paths start in the call's own folder", async () => {
  expect(await recordedAgent('codex').send('before', '../.env')).toEqual(
    DENIALS.codex(expect.stringContaining('sensitive file .env')),
  );
  const { run, find } = recordedAgent('claude');
  const moved = find('before', 'exit 3');
  const reading = (file_path: string) =>
    run({ ...moved, input: { ...moved.input, tool_name: 'Read', tool_input: { file_path } } });
  expect(await reading('../README.md')).toBeUndefined();
  expect(await reading('../.env')).toEqual(DENIALS.claude(expect.stringContaining('sensitive')));
});

test("a wait ends before the agent's timeout, whatever the policy allows", async () => {
  const { send, openWindow, project } = recordedAgent('gemini');
  project.write('.tool-guard/policy.yaml', 'approval: { timeoutSeconds: 86400 }\n');
  const { card, clock } = await openWindow();
  const answer = send('before', 'rm notes.txt');
  await card();
  clock.advance((TIMEOUT_SECONDS.before - 60) * 1000);
  expect(await answer).toEqual(DENIALS.gemini(expect.stringContaining('did not answer in time')));
});

test('the card of a call that Gemini has cancelled is withdrawn, but not for an earlier cancellation', async () => {
  const { run, find, openWindow, project, waiting } = recordedAgent('gemini');
  const { card, snapshot } = await openWindow();
  const transcript_path = path.join(project.home, 'chat.jsonl');
  const cancel = () => fs.appendFileSync(transcript_path, '{"type":"info","content":"Request cancelled."}\n');
  cancel();
  const payload = find('before', 'rm notes.txt');
  const answer = run({ ...payload, input: { ...payload.input, transcript_path } });
  await card();
  await vi.waitUntil(() => waiting.length > 0);
  expect(await Promise.race([answer, sleep(600, 'still waiting')])).toBe('still waiting');
  cancel();
  expect([await answer, snapshot().cards]).toEqual([DENIALS.gemini(expect.stringContaining('cancelled')), []]);
});

test('a waiting call follows its window through a reload, and Copilot shows once where it waits', async () => {
  const { send, openWindow, waiting } = recordedAgent('copilot');
  const before = await openWindow();
  const answer = send('before', 'rm notes.txt');
  await before.card();
  await vi.waitUntil(() => waiting.length > 0);
  before.bridge.close();
  const after = await openWindow();
  after.guard.answer((await after.card()).id, { kind: 'once' });
  expect([await answer, waiting]).toEqual([
    undefined,
    [{ type: 'progress', message: expect.stringContaining('in VS Code') }],
  ]);
});

test("a waiting call goes back to its project's window after a reload, and not to another that is open", async () => {
  const { send, openWindow, waiting } = recordedAgent('codex');
  const [before, other] = [await openWindow(), await openWindow([])];
  await send('prompt');
  const answer = send('before', 'rm notes.txt');
  await vi.waitUntil(() => waiting.length > 0, { timeout: 30_000 });
  before.bridge.close();
  await sleep(600);
  const after = await openWindow();
  const { id, title } = await after.card();
  after.guard.answer(id, { kind: 'once' });
  expect([await answer, other.snapshot().sessions]).toEqual([undefined, []]);
  expect(title).toContain('Get to work');
});

test('a session stays with its window when another gets the focus', async () => {
  const { send, openWindow } = recordedAgent('claude');
  const first = await openWindow([]);
  const answer = send('before', 'rm notes.txt');
  first.guard.answer((await first.card()).id, { kind: 'session' });
  await answer;
  const second = await openWindow([]);
  expect([await send('before', 'rm notes.txt'), second.snapshot().sessions]).toEqual([undefined, []]);
});

test("VS Code's own agent, which loads Copilot's hook file, is answered in its own form", async () => {
  const { run, project } = recordedAgent('copilot');
  const calling = (tool_name: string, tool_input: object) =>
    run({
      event: 'before',
      cwd: project.workspace,
      variables: {},
      input: { hook_event_name: 'PreToolUse', session_id: 'one', tool_name, tool_input },
    });
  expect(await calling('run_in_terminal', { command: 'ls' })).toBeUndefined();
  expect(await calling('read_file', { filePath: '.env' })).toEqual(
    inClaudeForm('deny', expect.stringContaining('sensitive')),
  );
  const edit = (filePath: string) => ({ filePath, oldString: 'a', newString: 'b' });
  const calls: [string, object, string?][] = [
    ['multi_replace_string_in_file', { replacements: [edit('README.md')] }],
    ['multi_replace_string_in_file', { replacements: [edit('README.md'), edit('.env')] }, 'sensitive'],
    ['multi_replace_string_in_file', { replacements: ['README.md'] }, 'cannot be understood'],
    ['create_and_run_task', { task: { label: 'List', command: 'ls', args: ['-l'] } }],
    ['create_and_run_task', { task: { label: 'Tidy', command: 'sh', args: ['-c', 'rm notes.txt'] } }, 'notes.txt'],
    ['grep_search', { query: 'KEY', includePattern: '**/*.ts' }],
    ['grep_search', { query: 'KEY', includePattern: '**/.env' }, 'sensitive'],
    ['grep_search', { query: 'KEY', includeIgnoredFiles: true }, 'sensitive'],
  ];
  for (const [tool, args, cause] of calls)
    expect(await calling(tool, args), tool).toEqual(cause && inClaudeForm('deny', expect.stringContaining(cause)));
});

test('with no window, a script that the session wrote is judged in full, and its masks stay out of files', async () => {
  const { run, find, send, project } = recordedAgent('claude');
  const payload = find('before');
  const calling = (tool_name: string, tool_input: object) =>
    run({ ...payload, input: { ...payload.input, tool_name, tool_input } });
  const content = 'rm -r "$(cat target)"\n';
  project.write('work/app/theirs.sh', content);
  expect(await calling('Write', { file_path: 'ours.sh', content })).toBeUndefined();
  project.write('work/app/ours.sh', content);
  expect(await calling('Bash', { command: 'sh theirs.sh' })).toBeUndefined();
  expect(await calling('Bash', { command: 'sh ours.sh' })).toEqual(inClaudeForm('ask', expect.any(String)));

  await send('after', 'postgres://');
  expect(await calling('Write', { file_path: 'db.txt', content: '[REDACTED:URL_PASSWORD]' })).toEqual(
    DENIALS.claude(expect.stringContaining('mask')),
  );
});
