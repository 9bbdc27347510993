import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import type { HarnessSession } from '../../sandbox/harness-session';
import { REPOSITORY, type Scratch, until, writeFiles } from '../../sandbox/scratch';
import { bash, call, type Step } from '../../sandbox/scripted-model';
import {
  allText,
  choosing,
  DOCS,
  otherPlugin,
  ownHarness,
  ownScratch,
  ownWindow,
  sharedHarness,
} from './support/fixtures';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

// Every planted secret holds the word canary. Most have no known shape.
const NOISE = 'Zk3Vb8Qw1Xn6Rt4Ym9Lc2Hd7Js5Pf0';
const TOKEN = `ghp_canary${NOISE}`;
const [BEGIN, END] = ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----`);
const PRIVATE_KEY = `${BEGIN}\n${lines(3, () => `MIIE${NOISE}canary${NOISE.slice(6)}`)}canary==\n${END}`;
const VARIABLES = { BILLING_AUTH: 'plum-canary-41', DATABASE_URL: 'postgres://shop:canaryfig@db.example.com/shop' };

const HISTORY = { '.env': 'COLOUR=canary-old\nSIZE=canary-small\n', 'app.js': 'use(COLOUR);\n' };
const PROJECT = {
  '.env': `COLOUR=canary-teal\nSIZE=canary-small\nNOTE="first\ncanary second line"\nSIGNER="${PRIVATE_KEY}"\nLAST=1\n`,
  '.envrc': 'export COLOUR=canary-direnv\n',
  'certs/server.pem': 'COLOUR canary\n',
  'app.js': 'use(COLOUR, SIZE);\n',
  'client.js': `const client = connect('${TOKEN}');\nconst retries = 3;\n`,
  'signer.py': `SIGNER = """${PRIVATE_KEY}"""\nretries = 3\n`,
  'compose.yml': 'db:\n  image: postgres\n  environment:\n    POSTGRES_PASSWORD: canary-pg7\n',
  'dev.log': 'listening\nSESSION_SECRET=canarylog\n',
  'crash.js': "throw new Error('cannot sign in with ' + process.env.BILLING_AUTH);\n",
  'connect.js': "new URL(process.env.DATABASE_URL.replace('.com', '.com:54x32'));\n",
  'settings.js':
    "const all = { port: 3000, dbPassword: 'canary' + '7x' };\nconsole.log(process.argv[2] ? JSON.stringify(all) : all);\n",
  'settings.py': "print({'HOST': 'db', 'PASSWORD': 'canary' + '7x'})\n",
};
/** Far more than the Harness keeps in memory, and with the canary all along each secret line. */
const LARGE = {
  '.env': lines(1500, () => `COLOUR=${'canary'.repeat(20)}`),
  'app.js': lines(1500, (index) => `use(COLOUR, ${index}); // ${'padding '.repeat(10)}`),
  'tokens.txt': lines(3000, (index) => `use(COLOUR, ${index}) ${TOKEN}`),
};

const savedFile = (result: string) => /\/\S*dsh-(spill|subprocess)-[^\s\]]*\.(txt|log)/.exec(result)![0];
const jobOf = (result: string) => /job (\S+)/.exec(result)![1];
const inBackground = (command: string) => bash(command, { run_in_background: true });
const readJob = (results: string[]) => call('job_output', { job_id: jobOf(results[0]), wait: true });
const leakIn = (text: string) => text.match(/.{0,80}canary/i)?.[0];

/** The Harness's session logs, which are compressed frame by frame. Only its own Node can read them. */
function sessionLogs(scratch: Scratch): string {
  const script = `for (const file of fs.globSync('sessions/**/*.zstd')) {
    for (let rest = fs.readFileSync(file); rest.length > 0; ) {
      const { buffer, engine } = zlib.zstdDecompressSync(rest, { info: true });
      fs.writeSync(3, buffer);
      rest = rest.subarray(engine.bytesWritten);
    }
  }`;
  const node = path.join(REPOSITORY, 'test/dsh/node_modules/node/bin/node');
  const file = path.join(scratch.root, 'session-logs.txt');
  const output = fs.openSync(file, 'w');
  execFileSync(node, ['-e', script], { cwd: scratch.harnessHome, env: scratch.env, stdio: [0, 1, 2, output] });
  fs.closeSync(output);
  return fs.readFileSync(file, 'utf8');
}

describe.each([
  ['a window', true],
  ['the embedded guard', false],
])('under %s, the model gets the ordinary text and no secret from', (_, window) => {
  const shared = sharedHarness({ window, env: VARIABLES });

  /** The project has history and uncommitted work. */
  async function newSession(files: Record<string, string> = PROJECT, preset?: string): Promise<HarnessSession> {
    const session = await shared.harness.session({ files: HISTORY, preset });
    const identity = '-c user.name=Test -c user.email=test@example.com';
    const options = { cwd: session.workspace, env: shared.scratch.env };
    execFileSync('sh', ['-c', `git add -A && git ${identity} commit -qm First`], options);
    writeFiles(session.workspace, files);
    return session;
  }

  afterEach(() => {
    const { model, frames } = shared.harness;
    expect(leakIn(model.requests.splice(0).join())).toBeUndefined();
    expect(leakIn(JSON.stringify(frames.splice(0)))).toBeUndefined();
  });

  test('any everyday route', async () => {
    const routes: [Step, ordinary: string][] = [
      [bash('printenv DATABASE_URL'), '@db.example.com/shop'],
      [bash('echo "using $DATABASE_URL"'), 'using postgres://shop:'],
      [bash('node crash.js'), 'cannot sign in with'],
      [bash('node connect.js'), 'ERR_INVALID_URL'],
      [bash('node settings.js'), 'port: 3000'],
      [bash('node settings.js json'), '"port":3000'],
      [bash('python3 settings.py'), "'HOST': 'db'"],
      [bash('node settings.js >&2; exit 3'), '[exit code: 3]'],
      [bash('set -x; true "$BILLING_AUTH"'), '+ true'],
      [bash('ls "$BILLING_AUTH"'), 'No such file'],
      [bash('git diff'), '+use(COLOUR, SIZE);'],
      [bash('git diff --color=always'), 'use(COLOUR, SIZE);'],
      [bash('git diff --word-diff'), 'use(COLOUR'],
      [bash('git log -p'), '+SIZE='],
      [bash('git log -p --graph --oneline'), '+use(COLOUR);'],
      [bash('git show'), '+use(COLOUR);'],
      [bash('git diff | cat -n'), 'use(COLOUR, SIZE);'],
      [bash('git grep -n COLOUR'), 'app.js:1:use('],
      [bash('git grep COLOUR HEAD'), 'HEAD:app.js:use('],
      [bash('grep -rn COLOUR .'), './.envrc:1:export COLOUR='],
      [bash('grep -r -A2 --color=always COLOUR .'), 'SIZE);'],
      [bash('grep -r COLOUR . >&2'), 'use(COLOUR'],
      [bash('cd certs && grep -r COLOUR ..'), '../app.js:use('],
      [call('grep', { pattern: 'COLOUR', include: '*' }), 'use(COLOUR'],
      [call('grep', { pattern: 'connect', path: 'client.js' }), 'const client = connect('],
      [call('read', { file_path: 'client.js' }), 'const retries = 3;'],
      [call('edit', { file_path: 'client.js', old_string: '= 3', new_string: '= 4' }), 'client.js'],
      [call('read', { file_path: 'signer.py' }), '7: retries = 3'],
      [call('read', { file_path: 'signer.py', offset: 3 }), 'retries = 3'],
      [call('read', { file_path: 'dev.log' }), 'listening'],
      [bash('cat client.js'), 'const retries = 4;'],
      [bash('cat -n signer.py'), 'retries = 3'],
      [bash('cat compose.yml'), 'image: postgres'],
      [bash('tail dev.log'), 'listening'],
      [bash('cut -d= -f1 .env'), 'COLOUR\nSIZE\nNOTE\n'],
      [bash('cut -d= -f1 .env | sort'), 'SIGNER'],
      [bash("echo 'The names:'; sed 's/=.*/=***/' .env"), 'The names:\nCOLOUR=***'],
      [bash('node settings.js > out.txt; cat out.txt'), 'port: 3000'],
    ];
    const results = await (await newSession()).run(...routes.map(([step]) => step));

    expect(results).toEqual(routes.map(([, ordinary]) => expect.stringContaining(ordinary)));
    expect(results.filter((result) => !result.includes('[REDACTED:'))).toEqual([results[26]]);
  });

  test('the settings and source files of an application, which can still be edited', async () => {
    const files = {
      'shop/settings.py': 'DEBUG = True\nSECRET_KEY = "django-insecure-4$k(9@canary!x2#m"\n',
      'wp-config.php': "<?php\ndefine( 'DB_USER', 'shop' );\ndefine( 'DB_PASSWORD', 'canary' );\n",
      'config/database.yml': 'production:\n  username: shop\n  password: bigCanary\n',
      'application.properties': 'spring.datasource.username=shop\nspring.datasource.password=canary\n',
      'appsettings.json': '{ "ConnectionStrings": { "Shop": "Server=db;User Id=shop;Password=canary7!;" } }\n',
      'docker-compose.yml': 'services:\n  shop:\n    environment:\n      - DB_PASSWORD=canary\n',
      'src/mail.ts': "const user = 'shop';\nconst apiKey: string = '9f86canary884c7d659a2fe';\n",
    };
    const session = await newSession(files);
    const names = Object.keys(files);
    const shown = await session.run(
      ...names.map((name) => call('read', { file_path: name })),
      bash(`cat ${names.slice(0, -1).join(' ')}`),
      call('grep', { pattern: 'SECRET_KEY|(?i)password|apiKey' }),
    );
    expect(shown).toEqual(shown.map(() => expect.stringMatching(/\[REDACTED:\w+\]/)));
    expect(shown.filter((text) => !/shop|DEBUG/.test(text))).toEqual([]);

    const editing = session.call('edit', { file_path: names[0], old_string: 'True', new_string: 'False' });
    expect(await editing).not.toMatch(/^Error/);
    expect(session.file(names[0])).toBe(files['shop/settings.py'].replace('True', 'False'));
    await session.bash(`sed -i 's/^SECRET_KEY = .*/SECRET_KEY = env("SECRET_KEY")/' ${names[0]}`);
    expect(session.file(names[0])).toBe('DEBUG = False\nSECRET_KEY = env("SECRET_KEY")\n');
  });

  test('a persistent shell and its editor', async () => {
    const session = await newSession(PROJECT, 'minimal');
    const view = call('str_replace_editor', { command: 'view', path: path.join(session.workspace, 'signer.py') });
    const results = await session.run(bash('grep -rn COLOUR .'), bash('node settings.js'), view);
    expect(results).toEqual(['use(', '3000', 'retries = 3'].map((text) => expect.stringContaining(text)));
  });

  test('what a Code Mode program receives, prints and throws', async () => {
    const code = `const found = await tools.grep({ pattern: 'COLOUR', include: '*' });
      const ran = await tools.bash({ command: 'node crash.js', description: 'Run' });
      const file = await tools.read({ file_path: 'client.js' });
      return [...JSON.stringify([found, ran.stderr, file])].join('|');`;
    const failing = `console.log('started'); throw new Error('bad ghp_can' + 'ary${NOISE}');`;
    const steps = [code, failing].map((it) => call('run_code', { code: it, description: 'Run' }));
    const [spread, thrown] = await (await newSession(PROJECT, 'code')).run(...steps);

    expect(spread.replaceAll('|', '')).toMatch(/use\(COLOUR.*cannot sign in.*retries/s);
    expect(leakIn(spread.replaceAll('|', ''))).toBeUndefined();
    expect(thrown).toContain('bad [REDACTED:GITHUB_TOKEN]');
  });

  test.each([
    ['a line of .env', './.env:COLOUR=', 'canary-canary'],
    ['a token', 'sent ', `${TOKEN}canary`],
    ['a variable', 'sent ', `plum-canary-41`],
    ['a named value', 'DB_PASSWORD=', 'canary-canary'],
  ])('a job that is read in the middle of %s', async (_, lead, secret) => {
    const halves = { 'first.txt': lead + secret.slice(0, 11), 'second.txt': `${secret.slice(11)}\nfinished\n` };
    const session = await newSession(halves);
    const [, first, second] = await session.run(
      inBackground('cat first.txt; touch half; until test -e go; do sleep 0.05; done; cat second.txt'),
      async ([started]) => {
        await until(() => session.file('half') !== undefined);
        return call('job_output', { job_id: jobOf(started) });
      },
      (results) => (writeFiles(session.workspace, { go: '' }), readJob(results)),
    );
    expect(first).toContain(`${lead}[REDACTED:`);
    expect(second).toMatch(/^\[REDACTED:\w+\]\nfinished$/m);
  });

  test.each([
    ['the grep tool', [call('grep', { pattern: 'COLOUR', include: '*' })]],
    ['a search', [bash('grep -r COLOUR . | sort')]],
    ['a search whose output is cut inside a secret line', [bash('grep -r COLOUR . | sort -r')]],
    ['a command', [bash('cat tokens.txt')]],
    ['a background job', [inBackground('grep -r COLOUR . | sort -r'), readJob]],
  ])('the saved copy of a long result of %s', async (_, steps) => {
    const session = await newSession(LARGE);
    const result = (await session.run(...steps)).at(-1)!;

    expect(await session.bash(`grep -m1 'use(COLOUR' ${savedFile(result)}`)).toContain('use(COLOUR');
    expect(await session.call('read', { file_path: savedFile(result), limit: 20 })).toContain('COLOUR');
    expect(leakIn(allText(path.join(shared.scratch.root, 'tmp')))).toBeUndefined();
  });

  test('what an unread job has saved', async () => {
    const session = await newSession(LARGE);
    const temp = path.join(shared.scratch.root, 'tmp');
    const spills = () =>
      fs.readdirSync(temp, { recursive: true, encoding: 'utf8' }).filter((it) => it.endsWith('.log'));
    const earlier = spills();
    const spill = () =>
      path.join(
        temp,
        spills().find((name) => !earlier.includes(name))!,
      );
    const results = await session.run(inBackground('grep -r COLOUR . | sort; touch done'), async () => {
      await until(() => session.file('done') !== undefined);
      return [
        call('read', { file_path: spill(), limit: 5 }),
        call('grep', { pattern: 'COLOUR=', path: spill() }),
        bash(`grep -rn -m3 COLOUR= ${path.dirname(spill())}`),
      ];
    });
    fs.rmSync(spill());
    expect(results.slice(1)).toEqual(Array(3).fill(expect.stringContaining('./.env:COLOUR=[REDACTED:COLOUR]')));
  });

  test('a file, into which no mask is written back', async () => {
    const session = await newSession();
    const masked = "const client = connect('[REDACTED:GITHUB_TOKEN]');";
    const [read, ...refusals] = await session.run(
      call('read', { file_path: 'client.js' }),
      call('write', { file_path: 'client.js', content: `${masked}\n` }),
      call('write', { file_path: 'copy.js', content: `${masked}\n` }),
      call('edit', { file_path: 'client.js', old_string: 'const retries', new_string: `${masked}\nconst retries` }),
      bash(`cat >> client.js <<'END'\n${masked}\nEND`),
      bash("sed -i 's/3/[REDACTED:GITHUB_TOKEN]/' client.js"),
    );

    expect(read).toContain(masked);
    expect(refusals).toEqual(Array(5).fill(expect.stringContaining('stands for a secret')));
    expect([session.file('client.js'), session.file('copy.js')]).toEqual([PROJECT['client.js'], undefined]);
  });

  test('a result without secrets, which is left as it is', async () => {
    const session = await newSession({ '.env.example': 'COLOUR=\n' });
    const found = await session.bash('grep COLOUR app.js .env.example');
    expect(found).toBe('app.js:use(COLOUR);\n.env.example:COLOUR=\n');
  });

  test('the session logs', async () => {
    const logs = await until(
      () => /\.env\.example:COLOUR=/.test(sessionLogs(shared.scratch)) && sessionLogs(shared.scratch),
    );
    expect(logs).toContain('[REDACTED:BILLING_AUTH]');
    expect(leakIn(logs as string)).toBeUndefined();
  });
});

test("a server's, a container's and a cut patch's secrets are not printed, but their names are", async () => {
  const scratch = ownScratch().mountPlugin();
  const machine = path.join(scratch.root, 'machine');
  const inMachine = `cd '${machine}' && exec env -i PATH=/usr/bin:/bin COLOUR=canary-there`;
  writeFiles(scratch.root, {
    'machine/.env': 'SIZE=canary-there\nNOTE="first\ncanary second line"\n',
    'machine/database.yml': 'username: shop\npassword: canary\n',
    'stand-ins/ssh': `#!/bin/sh\nshift; ${inMachine} sh -c "$*"\n`,
    'stand-ins/docker': `#!/bin/sh\n[ "$1" = inspect ] && exec printf '"Env": ["COLOUR=canary"],\\n"Status": "running"\\n'\nshift 2; ${inMachine} "$@"\n`,
  });
  const standIns = path.join(scratch.root, 'stand-ins');
  for (const name of ['ssh', 'docker']) fs.chmodSync(path.join(standIns, name), 0o755);
  const harness = await ownHarness(scratch, { PATH: `${standIns}${path.delimiter}${scratch.env.PATH}` });
  const session = await harness.session({ files: HISTORY });
  const identity = '-c user.name=Test -c user.email=test@example.com';
  execFileSync('sh', ['-c', `git add -A && git ${identity} commit -qm First`], {
    cwd: session.workspace,
    env: scratch.env,
  });
  writeFiles(session.workspace, { '.env': 'COLOUR=canary-new\n', 'app.js': 'use(SIZE);\n' });
  // Nothing below may reach a real ssh or docker.
  expect(await session.bash('command -v ssh docker')).toBe(`${standIns}/ssh\n${standIns}/docker\n`);

  for (const command of ['ssh web.test cat .env', 'docker exec app cat .env'])
    expect(await session.bash(command)).toMatch(/^Error: .*sensitive file \.env of a server or container/s);
  for (const command of ['ssh web.test env', 'docker exec app printenv', 'docker inspect app', 'git diff | tail -n +6'])
    expect(await choosing(session, 'Deny', session.bash(command))).toMatch(/^Error: /);
  const allowed = {
    'ssh web.test cut -d= -f1 .env': 'SIZE\nNOTE\n[REDACTED:',
    'docker exec app cat .env | grep -c =': '2',
    'docker exec app env | cut -d= -f1': 'COLOUR',
    'docker inspect app | grep Status': 'running',
    'ssh web.test cat database.yml': 'shop\npassword: [REDACTED:password]',
    "git diff -- ':/!.env' | tail": '+use(SIZE);',
  };
  expect(await session.run(...Object.keys(allowed).map((command) => bash(command)))).toEqual(
    Object.values(allowed).map((text) => expect.stringContaining(text)),
  );
  expect(leakIn(harness.model.requests.join() + JSON.stringify(harness.frames))).toBeUndefined();
});

test("an MCP server's results and errors are masked", async () => {
  const scratch = ownScratch();
  const server = path.join(REPOSITORY, 'test/harness/support/mcp-server.mjs');
  const env = { ANSWER: JSON.stringify({ user: 'shop', password: 'canary7x' }) };
  const config = {
    serverName: 'store',
    transport: 'stdio',
    command: process.execPath,
    args: [server],
    cwd: scratch.root,
    env,
  };
  scratch.mountPlugin({}, { id: 'mcp-store', name: '@deepseek-ai/dsh-mcp-client', config });
  const harness = await ownHarness(scratch);
  const session = await harness.session();
  const masked = '{"user":"shop","password":"[REDACTED:password]"}';

  // The Harness does not wait for the server to list its tools.
  await until(async () => (await session.call('mcp__store__get_settings', { outcome: 'success' })).includes(masked));
  expect(await session.call('mcp__store__get_settings', { outcome: 'error' })).toMatch(/Error: .*REDACTED:password/);
  expect(leakIn(harness.model.requests.join() + JSON.stringify(harness.frames))).toBeUndefined();
});

test("a later Harness's job notice, which carries output, is masked", async () => {
  const scratch = ownScratch();
  const laterNotices = otherPlugin(
    scratch,
    'later-notices',
    `ctx.on('tools/result', ({ agent }) => void agent.inject({
      id: crypto.randomUUID(),
      role: 'user',
      content: [{ type: 'text', text: 'background job bash-1 finished.\\nsigning in with ' + process.env.BILLING_AUTH }],
      source: { kind: 'tool-jobs', form: 'notice', summary: 'bash' },
    }));`,
  );
  const harness = await ownHarness(scratch.mountPlugin({}, laterNotices), VARIABLES);
  await (await harness.session()).run(bash('true'), bash('true'));

  expect(harness.model.requests.join()).toContain('signing in with [REDACTED:BILLING_AUTH]');
  expect(leakIn(harness.model.requests.join())).toBeUndefined();
  expect(leakIn(JSON.stringify(harness.frames))).toBeUndefined();
});

test('masking is recorded, and goes on if the window dies while a command runs', async () => {
  const scratch = ownScratch().mountPlugin();
  const window = await ownWindow(scratch);
  const session = await (await ownHarness(scratch)).session({ files: HISTORY });
  await session.bash('grep -r COLOUR .');
  expect(await window.records(session)).toMatchObject([{ kind: 'call' }, { kind: 'withheld', args: { masked: 1 } }]);

  const result = session.bash('touch started; until test -e go; do sleep 0.05; done; grep -r SIZE .');
  await until(() => session.file('started') !== undefined);
  await window.kill();
  writeFiles(session.workspace, { go: '' });
  expect(await result).toContain('./.env:SIZE=[REDACTED:SIZE]');
});

test('secrets in arguments appear in no record, card, question, notice or log', async () => {
  const scratch = ownScratch().mountPlugin({ audit: { keepAfterUnload: true } });
  const window = await ownWindow(scratch);
  const harness = await ownHarness(scratch);
  const session = await harness.session({ files: DOCS });
  const withSecrets = (command: string) =>
    `API_KEY=canary1canary1 ${command}; echo 'Authorization: Bearer canary2canary2' postgres://me:canary3@db/app >/dev/null`;

  await session.run(bash(withSecrets('ls')), bash(withSecrets('dd if=notes.txt of=copy.txt')));
  await session.call('read', { file_path: '../outside.txt', password: 'canary4' });
  await window.answering(session, 'deny', session.bash(withSecrets('rm notes.txt')));
  const records = await window.records(session);
  await window.close();
  await choosing(session, 'Deny', session.bash(withSecrets('rm notes.txt')));
  const blocks = await session.call('guard_recent_blocks');

  const kept = allText(scratch.guardHome);
  const questions = session.frames('question/requested');
  for (const shown of [records, window.cardsOf(session), questions, blocks, kept]) {
    expect(JSON.stringify(shown)).toContain('[REDACTED]');
  }
  const everything = [records, window.messages, questions, blocks, kept, session.notices, harness.output];
  expect(JSON.stringify(everything)).not.toContain('canary');
});
