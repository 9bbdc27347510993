import { describe, expect, it } from 'vitest';
import { maskResult } from '../../../extension/secrets/masking';
import { startGuard } from './fixture';

const FOUND = 'src/app.ts:1:fine\n.env:1:VALUE=x\ncerts/server.pem:1:y';
const MASKED = 'src/app.ts:1:fine\n.env:1:VALUE=[REDACTED:VALUE]\ncerts/server.pem:1:[REDACTED:server.pem]';

/** Does what an agent's process does with a result. */
async function shown({ connection }: ReturnType<typeof startGuard>, { request }: any, text: string) {
  const plan = await connection.maskingPlan(request);
  const guard = {
    committedAmong: async (paths: string[]) => connection.committedAmong({ ...request, paths }),
    noteMasked: async (report: any) => connection.noteMasked({ ...request, ...report }),
  };
  return plan ? (await maskResult(plan, guard, (masker) => masker.text(text), {})).result : text;
}

describe('a result', () => {
  it('loses the values of sensitive files, and the count is recorded', async () => {
    const g = startGuard();
    expect(await shown(g, await g.call('grep', { pattern: 'VALUE' }), FOUND)).toBe(MASKED);
    expect(await g.records('withheld')).toMatchObject([{ toolName: 'grep', args: { masked: 2 } }]);
    expect(g.snapshot().counters.totalChecked).toBe(1);
  });

  it("is masked by name if it is a program's output, and not if it is a file's text", async () => {
    const g = startGuard();
    const spill = `${g.project.environment.tempFolder}/dsh-spill-1/out.txt`;
    const calls = [
      await g.bash('node app.js'),
      await g.call('mcp__db__query', {}),
      await g.call('read', { file_path: spill }),
      await g.call('read', { file_path: 'dev.log' }),
      await g.call('read', { file_path: 'notes.txt' }),
    ];
    expect(calls.map(({ masking }) => masking.isOutput)).toEqual([true, true, true, true, false]);
  });

  it.each([
    ['shop/local_settings.py', 'SECRET_KEY = "k3v9Qx7LmZ2pW8rT"', true],
    ['shop/settings/local.py', 'DB_PASSWORD = "k3v9Qx7LmZ2pW8rT"', true],
    ['local.settings.json', '  "ApiKey": "k3v9Qx7LmZ2pW8rT",', true],
    ['appsettings.Development.json', '  "ClientSecret": "k3v9Qx7LmZ2pW8rT",', true],
    ['application-local.yml', '  password: k3v9Qx7LmZ2pW8rT', true],
    ['local.properties', 'storePassword=k3v9Qx7LmZ2pW8rT', true],
    ['shop/local_settings.py', 'SECRET_KEY = os.environ["SECRET_KEY"]', false],
    ['tests/test_login.py', 'PASSWORD = "k3v9Qx7LmZ2pW8rT"', false],
    ['shop/settings.py', 'SECRET_KEY = "k3v9Qx7LmZ2pW8rT"', true],
    ['wp-config.php', "define( 'DB_PASSWORD', 'swordfish' );", true],
    ['config/database.yml', '  password: tiger', true],
    ['src/main/resources/application.properties', 'spring.datasource.password=tiger', true],
    ['appsettings.json', '  "Default": "Server=db;User Id=sa;Password=Hunter2!;"', true],
    ['docker-compose.yml', '      - POSTGRES_PASSWORD=tiger', true],
    ['deploy/api.yaml', '  password: k3v9Qx7LmZ2pW8rT', true],
    ['src/client.ts', 'const TOKEN = "k3v9Qx7LmZ2pW8rT";', true],
    ['src/main/java/com/example/Db.java', '  String PASSWORD = "k3v9Qx7LmZ2pW8rT";', true],
    ['tests/test_api.py', 'API_KEY = "k3v9Qx7LmZ2pW8rTb4Nc6Yd1"', true],
    ['src/login.py', '    password = tiger', false],
    ['api/openapi.yaml', '  password: tiger', false],
    ['config/locales/de.yml', '  password: Kennwort', false],
    ['config/database.yml.example', '  password: tiger', false],
    ['src/login.test.ts', 'const TOKEN = "k3v9Qx7LmZ2pW8rT";', false],
    ['locales/en.json', '  "password": "k3v9Qx7LmZ2pW8rT",', false],
  ])(
    'is masked by name as readily as the kind of file allows, when a file tool reads %s: %s',
    async (file, line, isMasked) => {
      const g = startGuard();
      const expected = isMasked ? expect.stringContaining('[REDACTED:') : line;
      expect(await shown(g, await g.call('read', { file_path: file }), line)).toEqual(expected);
    },
  );

  it.each([
    ['cat config/database.yml', true],
    ['ssh web cat shop/config/database.yml', true],
    ['kubectl -n shop describe pod api-0', true],
    ['helm get values shop', true],
    ['docker inspect app | grep -A5 Labels', true],
    ['cat config/database.yml src/app.ts', false],
    ['kubectl logs api-0', false],
  ])('loses a weak password if a command shows only settings: %s', async (command, isMasked) => {
    const g = startGuard();
    expect(await shown(g, await g.bash(command), 'password: tiger')).toBe(
      `password: ${isMasked ? '[REDACTED:password]' : 'tiger'}`,
    );
  });

  it.each([
    ['cat src/app.ts', false],
    ['echo ---; sed -n 1,80p src/app.ts | head', false],
    ['cat src/app.ts; npm test', true],
    ['cat src/app.ts notes.txt', true],
    ['cat src/app.ts; printenv DATABASE_URL', true],
  ])('is masked as source code if a command shows nothing else: %s', async (command, isMasked) => {
    const g = startGuard();
    const lines = await shown(g, await g.bash(command), '# ?access_token=h480djs93hd8\nAPI_KEY = "h480djs93hd9"');
    expect([lines.includes('hd8'), lines.includes('hd9')]).toEqual([!isMasked, false]);
  });

  it("is masked by name if it is a search tool's, which may show any file", async () => {
    const g = startGuard();
    const found = 'config/database.yml:5:  password: hunter2';
    expect(await shown(g, await g.call('grep', { pattern: 'password' }), found)).toContain('[REDACTED:password]');
  });

  it('is read against the folders of earlier searches if it may repeat one, also after a takeover', async () => {
    const first = startGuard();
    const search = await first.bash('cd config && grep -r VALUE .');
    const folder = `${first.project.workspace}/config`;
    expect((await first.call('job_output', { job_id: '1' })).masking.folders).toContain(folder);
    expect((await first.bash('ls')).masking.folders).not.toContain(folder);

    const second = startGuard({ project: first.project });
    second.connection.restoreSession({ state: first.states.one });
    expect(await shown(second, search, 'secrets.yml: a: b')).toBe('secrets.yml: a: [REDACTED:a]');
  });

  it.each([{ securityLevel: 'loose' }, { enable: false }, { rules: { sensitiveFiles: { enabled: false } } }])(
    'is not masked under %j',
    async (policy) => {
      const g = startGuard({ policy });
      expect(await shown(g, await g.bash('grep -r VALUE .'), FOUND)).toBe(FOUND);
    },
  );

  it('is not masked during a pause', async () => {
    const g = startGuard();
    await g.bash('ls');
    g.guard.controls.pause();
    expect((await g.bash('ls')).masking).toBeUndefined();
  });
});
