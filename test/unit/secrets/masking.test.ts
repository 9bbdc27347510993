import fc from 'fast-check';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { type Masker, type MaskingPlan, maskResult } from '../../../extension/secrets/masking';
import { createProject } from '../../support/project';

const project = createProject();
for (const file of ['my-app: old/.env', '.env-old.example', 'prod.tfvars', 'run.log'])
  project.write(`work/app/${file}`, 'A=1');
afterAll(project.remove);

const NOISE = 'Zk3Vb8Qw1Xn6Rt4Ym9Lc2Hd7Js5Pf0Ga8Ue1';
const TOKEN = `ghp_${NOISE}`;
const KEY_LINE = `MIIE${NOISE}+/${NOISE.slice(0, 22)}`;
const [BEGIN, END] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
const VARIABLES = {
  PAYMENTS_API_KEY: 'plum-7f3a91',
  SMTP_PASS: 'p@ss"w0rd/x',
  DATABASE_URL: 'postgres://shop:s3cr%23tpw@db/shop',
  VAULT_PASSWORD: 'marmalade',
  POSTGRES_PASSWORD: 'postgres',
  ADMIN_PASSWORD: 'bookstore',
  KEYCLOAK_PASSWORD: 'keycloak',
  PWD: '/home/me/bookstore',
  MAX_TOKENS: '128000',
  SSH_KEY: '/home/me/.ssh/work',
};
const PLAN: MaskingPlan = {
  sensitive: [['**/.env', '**/.env.*', '!**/*.example', '**/*.pem', '**/*.key', '**/credentials.json']],
  folders: [project.workspace],
  isSearch: false,
  isOutput: true,
};
const newGuard = (committed: string[] = []) => ({ committedAmong: vi.fn(async () => committed), noteMasked: vi.fn() });

async function masked<T>(mask: (masker: Masker) => T, plan: Partial<MaskingPlan> = {}): Promise<T> {
  return (await maskResult({ ...PLAN, ...plan }, newGuard(), mask, VARIABLES)).result;
}

/** Each secret stands between « and ». A text without them must stay as it is. */
function maskingTable(rows: string[], plan: Partial<MaskingPlan> = {}) {
  test.each(rows)('%j', async (marked) => {
    const result = await masked((masker) => masker.text(marked.replace(/[«»]/g, '')), plan);
    expect(result.replace(/\[REDACTED:[\w.-]+\]/g, '«»')).toBe(marked.replace(/«.*?»/g, '«»'));
  });
}

describe('by value', () => {
  maskingTable(
    [
      'Error: 401 for «plum-7f3a91» at login (app.js:3)',
      'login with «p@ss"w0rd/x» failed',
      '{"sent":"«p@ss\\"w0rd/x»"}',
      '?p=«p%40ss%22w0rd%2Fx»',
      'authentication failed: «s3cr#tpw»',
      'the word is «marmalade»',
      '«cGx1bS03ZjNh»OTEK',
      'found \x1b[01;31m«plum\x1b[m\x1b[K-7f3a91» here',
      'image: postgres and keycloak for the bookstore, 128000 tokens, /home/me/.ssh/work',
    ],
    { isOutput: false },
  );
});

describe('by shape', () => {
  maskingTable(
    [
      `const client = new Client('«${TOKEN}»');`,
      `{"text":"first\\n«${TOKEN}»"}`,
      `«sk-proj-${NOISE}» «AKIA${NOISE.slice(0, 16).toUpperCase()}» «npm_${NOISE}»`,
      'connect ECONNREFUSED postgres://shop:«FAKEdbpass91»@db.example.com:5432/shop',
      'redis://:«hunter2»@cache:6379 amqp://me:«p@ss-w0rd9»@queue',
      `origin https://«${NOISE}»@example.com/x.git`,
      `https://hooks.slack.com/services/T01/B02/«${NOISE.slice(0, 24)}»`,
      `${BEGIN}\n«${KEY_LINE}»\n«${KEY_LINE}»\n«abQ=»\n${END}\nnext`,
      `3\t${BEGIN}\r\n4\t«${KEY_LINE}»\r\n5\t«abQ=»\r\n6\t${END}`,
      `"private_key": "${BEGIN}\\n«${KEY_LINE}»\\n«abQ=»\\n${END}\\n",`,
      `KEY=${BEGIN} «${KEY_LINE}» «abQ=» ${END}`,
      `«${KEY_LINE}»\n«${KEY_LINE}»\n${END}`,
      `if (pem.startsWith('${BEGIN}')) return pem.split('${END}');`,
      `-----BEGIN CERTIFICATE-----\n${KEY_LINE}\n-----END CERTIFICATE-----`,
      `ghp_${'x'.repeat(36)} AKIAIOSFODNN7EXAMPLE sk-your-api-key-goes-HERE`,
      '.sk-estimator-id-1 .sk-toggleable__label-Arrow sk-ecdsa-sha2-nistp256@openssh.com',
      'postgres://user:password@host postgres://app:app@db mysql://u:${PASS}@h http://localhost:3000/@me',
      "password: 'hunter2', DB_PASSWORD=hunter2",
    ],
    { isOutput: false },
  );
});

describe('by name', () => {
  maskingTable([
    'PORT=3000\nDB_PASSWORD=«correcthorse»\nAPI_TOKEN=«FAKEcf»\r\nSTRIPE_KEY=«canary-7f3a91»\n',
    'export SESSION_SECRET="«two words»"',
    'declare -x DB_PASS="«a;b&c9»"',
    '+JWT_SECRET=«a;b&c(9x»',
    'SECRET_KEY="«FAKElocal»"',
    "SECRET_KEY = '«django-insecure-4$k(9@z!x2#m»'  ###",
    '["PATH=/bin", "MYSQL_ROOT_PASSWORD=«password123»"]',
    '{"password":"«hunter2»","user":"me"}',
    '{"password":"«SuperSecret123!»","secret":"«P@ssw0rd»","api_key":"«Sömmer2026»"}',
    '{\\"client_secret\\": \\"«tr0ub4dor»\\"}',
    "{ apiKey: '«FAKEkey91»', port: 3000 }",
    "{'PASSWORD': '«swordfish»', 'USER': 'me'}",
    "  password: \x1b[32m'«hunter2»'\x1b[39m,",
    '"password"=>"«hunter2»"',
    'db:\n  password: «correct-horse-battery»\n  host: db',
    '      DB_PASSWORD: «hunter2»  # local',
    'password: "«correct horse battery»"',
    `token: «${NOISE}»`,
    'token: «canary-7f3a91»',
    'aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYq8Zr3Kd9Lm»',
    '- name: DB_PASSWORD\n  value: «hunter2»',
    '{"Name": "/shop/db/password", "Type": "SecureString", "Value": "«hunter2»"}',
    `> Authorization: Bearer «${NOISE}»`,
    'Server=db;User Id=sa;Password=«Hunter2!»;Encrypt=true',
    `GET /cb?access_token=«${NOISE}»&page=2`,
    'node server.js --db-password=«hunter22» --port=1',
    'level=error password=«hunter2» user=me',
    `//registry.example.com/:_authToken=«${NOISE}»`,
    'API_KEY=\nDB_PASSWORD=changeme\nSECRET_KEY=your-secret-key\nTOKEN=<token>\nPASSWORD=${DB_PASSWORD}\nAPI_KEY=***',
    'MAX_TOKENS=4096000 TOKEN_URL=https://example.com/t PRIVATE_KEY=./certs/a.pem CACHE_KEY=build2026',
    'const token = lexer.next(); password: string; secret: SecretString,',
    'password = os.environ["PASSWORD"]\nself.api_key = api_key\npassword: Optional[str] = None',
    'connect(password=settings.DB_PASSWORD, secret=base64Secret)',
    "{ token: 'keyword.operator', password: 'Password', accessToken: 'access_token' }",
    "passwordError: 'Invalid password', password: 'Mot de passe', password: '请输入您的密码'",
    '"js-tokens": "^4.0.0", "credentials": "same-origin", "secret": "secret123"',
    "log('password: ' + value + ' set')",
    'rc.baseSecret = nplus1;',
    "longopt_pat = r'[a-zA-Z](?:[a-zA-Z0-9-]*)'",
    'submitPassword: SIGN_IN_V2_SUBMIT,',
    'password: URLPatternComponentResult; sign(private_key: SSHPrivateKeyTypes, token: OAuth2Token)',
    "'secret': 'V1SecretProjection', SIGNIN_TOKEN = '/oauth2/v2.0/token', secret = this.#auth.secret",
    'PASS: test_login2\n--- PASS: TestOAuth2Flow (0.00s)',
    'password: ${{ secrets.PASSWORD }}',
  ]);
});

describe('by name, in options, XML and PHP', () => {
  maskingTable([
    'root 12 0.0 node app.js --db-password «tulip-Harbor7» --port 3000',
    '<password>«tulip-Harbor7»</password>',
    '<add key="ApiKey" value="«9f86d081884c7d659a2feaa0c55ad015»" />',
    "define('DB_PASSWORD', '«tulip-Harbor7»');",
    `    client-key-data: «${NOISE}»`,
    '  --password PASSWORD   the password to use',
    '  --token string        a bearer token',
    '<password>${env.PASSWORD}</password>',
    "define('DB_PASSWORD', getenv('DB_PASSWORD'));",
  ]);
});

describe('by name, in a settings file', () => {
  maskingTable(
    [
      'production:\n  username: shop\n  password: «correctHorse»\n  pool: 5',
      'spring.datasource.password=«tiger»\nspring.datasource.username=shop',
      '[client]\r\npassword = «secret123»\r\n',
      "'PASSWORD': '«summer»',",
      'SECRET_KEY = "«mysite»"',
      `SECRET_KEY = os.environ.get("SECRET_KEY", "«${NOISE}»")`,
      "'password' => env('DB_PASSWORD', '«tulip-Harbor7»'),",
      "password: process.env.DB_PASSWORD || '«tulip-Harbor7»',",
      'password: ${DB_PASSWORD:«tulip-Harbor7»}\n- PASS=${DB_PASS:«-tulip-Harbor7»}',
      `define('NONCE_SALT', '«x|9 +Q-(${NOISE} %>k;L2@ ~!v7»');`,
      `secret_key_base: «${NOISE}»`,
      "SECRET_KEY = os.environ.get('SECRET_KEY') or '«f3a9c1d27be84056»'",
      'jwt.secret=«orangeBicycleMountain»\n"Key": "«9f86d081884c7d659a2feaa0c55ad015»",',
      '<add connectionString="Server=db;Uid=sa;Pwd=«blueWhale9»;" />',
      'existingSecret: redis-v2\ntlsSecret: wildcard-tls\nforgotPassword: \'forgot\',\n"Key": "Theme"',
      "'password' => 'hashed',\n'password' => 'required|min:8',\npassword: argon2id",
      'password: postgres\nMYSQL_ROOT_PASSWORD: root\npassword:\npassword: null\npassword: changeme',
      'password: <%= ENV["DB_PASSWORD"] %>\npassword: ${DB_PASSWORD}\npassword: !vault |\npassword: *shared',
      "PASSWORD = db_password\nPASSWORD = env.password\n'PASSWORD': os.environ['DB_PASSWORD'],\nPASSWORD = None",
      'password: ${DB_PASSWORD:?required}\npassword_length: 1200\nexistingSecret: shop\npassword: /run/secrets/db',
      "'password' => env('DB_PASSWORD', ''),\n'passwords' => 'users',",
    ],
    { shows: 'settings' },
  );
});

describe('by name, in source code', () => {
  maskingTable(
    [
      `const API_KEY = '«${NOISE}»';`,
      `const apiKey: string = "«${NOISE}»";`,
      `accessToken := "«${NOISE}»"`,
      "mysql.connect({ user: 'shop', password: '«tulip-Harbor7»' })",
      '$db_password = "«bluewhale»";\napp.secret_key = "«orangebicycle»"\nDB_PASSWORD ?= «blue9whale»',
      "RESET_PASSWORD = 'auth/v2/reset',\nconst ACCESS_TOKEN_KEY = 'shop_v2_token';",
      'export DB_PASSWORD=«hunter2»\nENV API_TOKEN=«canary-7f3a91»',
      `# Redirects to https://example.com/cb?access_token=${NOISE}`,
      `"ChangeToken": "${NOISE}", "AWS::IAM::AccessKey": "62d91b17309e76c8"`,
      "ENCRYPTION_KEY = 'server-side-encryption-header'\nKMS_KEY = 'fs.s3.cse.enabled'\npassword = sha256",
    ],
    { isOutput: false, shows: 'source' },
  );
});

describe('in a settings file, under a name that does not tell', () => {
  maskingTable(
    [
      `MAILER = "«${NOISE}»"\nPORT = 80`,
      `sms:\r\n  provider: «${NOISE}»\r\n`,
      `    12\t  'maps' => '«${NOISE}»',`,
      'port 6379\nrequirepass «bluewhale»\n# requirepass foobared\nmasterauth ${PASSWORD}',
      'replicaof 10.0.0.2 6379\nmasterauth «bluewhale»',
      'DB_PASSWORD:\n----\n«tiger»\nLOG_LEVEL:\n----\ndebug\n',
      `CLIENT_ID = "${NOISE}"\nsiteKey: ${NOISE}\ncaBundle: ${NOISE}\nPRO = "price_${NOISE}"`,
      'build: 9f86d081884c7d659a2feaa0c55ad0159f86d081\nbackend: OAuth2AuthenticationBackendForAdmins',
      "DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false\npasswd:   files",
    ],
    { shows: 'settings' },
  );
});

describe('in a test or an example', () => {
  maskingTable(
    [
      `API_KEY = "«${NOISE}»"\nclient = Client("«${TOKEN}»")`,
      `url = "postgres://shop:«${NOISE}»@db.example.com/shop"`,
      `password = "Password123"\nproxy = "http://john:p4ssw0rd@127.0.0.1"\nTEST_API_KEY = "${NOISE}"`,
    ],
    { isOutput: false, shows: 'sample' },
  );
});

describe('what only looks like a secret', () => {
  maskingTable([
    '"ARN": "arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-Ab3dEf"',
    '250 AUTH=CRAM-MD5\nAuthorization: AWS4-HMAC-SHA256 Credential',
    '<assemblyIdentity publicKeyToken="1fc8b3b9a1e18e3b"/>',
    '[--oauth2-client-secret=OAUTH2-CLIENT-SECRET]\n  ownPass: !!ownPass',
    'mongodb://one.example.com:27017,me@two.example.com',
  ]);
  maskingTable(
    [
      '// Stores a secret, e.g. {"password": "Hashi123"}',
      `mockApiKey = "${NOISE}"\n"SecretAccessKey": "Ec2MetadataSecretKey"`,
      "'access_token': 'sdlfkj452',\nCONFIGAPI_KEY = 'configapi'\nPASSWORD = '«swordfish»'",
    ],
    { isOutput: false, shows: 'source' },
  );
});

test("each of a search tool's matches is masked as its own file would be", async () => {
  const files = ['config/database.yml', `${project.workspace}/config/app.yml`, 'src/app.py', 'test/fixtures/app.yml'];
  const lines = await masked((masker) => files.map((file) => masker.lineOf(file, 'password: tiger')));
  expect(lines.map((line) => line.includes('tiger'))).toEqual([false, false, true, true]);
});

describe("by shape, in Go's addresses", () => {
  maskingTable(['dial app:«tulip-Harbor7»@tcp(db:3306)/shop', '"user:password@tcp(db)/shop"', '"%s:%s@tcp(%s)/%s"']);
});

describe("a list's bookmark is no secret", () => {
  maskingTable([`{"nextPageToken": "${NOISE}", "NextToken": "${NOISE}"}`, `FB_PAGE_TOKEN=«${NOISE}»`]);
});

describe('by origin, in a search', () => {
  maskingTable(
    [
      './.env:A=«1»\n./src/app.ts:A=1',
      '.env:3:export A=«"x y"»\r\n.env-4-B=«2»\n.env-5-EMPTY=\n',
      '.env-B=«a-b:c»',
      'certs/server.pem:1:«MIIB»\ncerts/server.pem:2:«Zk3Vb8Qw1X==»',
      'config/credentials.json:2:  "id": «"abc",»',
      'link-env:A=«1»',
      'my-app: old/.env:A=«1»',
      '\x1b[35m\x1b[K.env\x1b[m\x1b[K:A=«1»',
      '     7\t./.env:A=«1»\n7:./.env:A=«1»',
      'gone/.env:A=«1»\nHEAD~1:.env:A=«1»',
      'run.log:3:./.env:A=«1»',
      'prod.tfvars:size = «"large"»',
      '.env\n1:A=«1»\n--\n5-B=«2»\n\nREADME.md\n1:A=1',
      '.env.example:A=1\n.env-old.example:A=1\n.gitignore:1:.env\nREADME.md:3:copy .env: then run\n.env\n',
      'see .env: it has keys\ngone/.env: No such file\nprocess.env:A=1\nthis.key:1',
    ],
    { isSearch: true },
  );
});

describe('by origin, in any output', () => {
  const header = (file: string) => `diff --git a/${file} b/${file}\nindex 1..2 100644\n--- a/${file}\n+++ b/${file}\n`;
  maskingTable([
    'src/app.ts:1:A=1\n.env:2:A=«1»',
    `${header('.env')}@@ -2,2 +2,2 @@ A=«0»\n B=«1»\n-C=«2»\n+C=«3»\n\\ No newline at end of file\n${header('a.txt')}@@ -1 +1 @@\n-C=2\n+C=3\n`,
    '--- a/old/prod.env\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-A=«1»\n-«rest of it»\n\ncommit abc\n\n    A=1',
    '--- /dev/null\n+++ b/.env\n@@ -0,0 +1 @@\n+A=«1»\nabc1234 Add settings\n',
    '* abc First\n  --- /dev/null\n  +++ b/.env\n  @@ -0,0 +1 @@\n  +A=«1»\n  diff --git a/b b/b\n',
    `${header('.env')}@@ -1 +1,3 @@\nA=«1»\n«{+B="one+}»\n«{+two"+}»\n${header('a.txt')}@@ -1 +1 @@\nC=3\n`,
    `${header('.env')}@@ -1,40 +1,40 @@\n-A=«1»\nthe next command\n`,
    '| --- a/.env\n| +++ b/.env\n| @@ -1 +1 @@\n| -A=«1»\n| +A=«2»\n',
    '\x1b[1m--- a/.env\x1b[m\n\x1b[1m+++ b/.env\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[31m-A=«1»\x1b[m\n',
    `${header('.env')}@@ -1,2 +1,2 @@\nA=«1»\n«[-B=2-]{+B=3+}»\n`,
    '--- old/.env\t2026-01-01\n+++ new/.env\t2026-01-02\n@@ -1 +1 @@\n-A=«1»\n+A=«2»\nOnly in new: a',
    'diff -r old/.env new/.env\n1c1\n< A=«1»\n---\n> A=«2»\nOnly in new: a',
    `${header('.env.example')}@@ -1 +1 @@\n-A=1\n+A=2\n`,
  ]);
});

describe('in a list of the names in .env', () => {
  maskingTable(
    [
      'PORT\nexport API_KEY\n# Mail\n\nsmtp_host\nS3_BUCKET_V2\n',
      'PORT=***\nAPI_KEY=<hidden>\n',
      `SIGNING_KEY\n«${KEY_LINE}»\n«abQ»\nPORT\n`,
      'NOTE\n«second line of it»\n«  "pin": 4711»\n«hunter2»\nPORT\n',
      `KEY\n«${KEY_LINE}»\n«tail»\nPORT\nNOTE\n«the end"»\nhost\n`,
      '2c2\n< OLD_NAME\n---\n> NEW_NAME\n',
    ],
    { listsNames: 'alone' },
  );
  maskingTable(
    [
      '--- the names ---\nPORT\nOn branch main\nsrc/app.ts\n',
      `the names:\nKEY\n«${KEY_LINE}»\nPORT\n`,
      `PORT KEY «${KEY_LINE}» LAST`,
      'the names:\nNOTE\n«second line»\n«third line"»\nPORT\nsaid "done"\n',
    ],
    { listsNames: 'amongOtherOutput' },
  );
});

test('a mask names its secret, and only names and counts reach the Guard', async () => {
  const guard = newGuard();
  const text = `plum-7f3a91 ${TOKEN}\npassword: hunter2\n.env:PORT=1\ncerts/server.pem:abc`;
  const { result } = await maskResult(PLAN, guard, (masker) => masker.text(text), VARIABLES);

  const names = ['PAYMENTS_API_KEY', 'GITHUB_TOKEN', 'password', 'PORT', 'server.pem'];
  expect(result.match(/(?<=REDACTED:)[^\]]+/g)).toEqual(names);
  expect(guard.noteMasked.mock.calls).toEqual([[{ count: 5, names }]]);
  expect(guard.committedAmong).not.toHaveBeenCalled();
  expect(await maskResult(PLAN, guard, (masker) => masker.text(result), VARIABLES)).toMatchObject({ result, count: 0 });
});

test('the lines of a file that the Guard knows to be committed stay', async () => {
  const guard = newGuard([`${project.workspace}/prod.tfvars`]);
  const { result } = await maskResult(PLAN, guard, (masker) => masker.text('prod.tfvars:size = 3'), {});
  expect(result).toBe('prod.tfvars:size = 3');
  expect(guard.committedAmong.mock.calls).toEqual([[[`${project.workspace}/prod.tfvars`]]]);
});

test('texts are masked wherever they lie in a value', async () => {
  const value = { content: [{ text: TOKEN }], user: { password: 'hunter2', name: 'me' }, size: 3 };
  expect(await masked((masker) => masker.value(value))).toEqual({
    content: [{ text: '[REDACTED:GITHUB_TOKEN]' }],
    user: { password: '[REDACTED:password]', name: 'me' },
    size: 3,
  });
});

test('a value without secrets is given back as it is', () =>
  fc.assert(
    fc.asyncProperty(fc.jsonValue(), async (value) => Object.is(await masked((it) => it.value(value)), value)),
    { seed: 1 },
  ));

test.each([
  ['failed for «plum-7f3a91» again\n', 3],
  [`sent ghp_«${NOISE}» again\n`, 0],
  ['url postgres://me:«hunter2x»@db again\n', 0],
  ['DB_PASSWORD=«hunter2x»\nagain\n', 0],
  ['{"password": "«hunter2x»"} again\n', 0],
  ['./.env:A=«hunter2x»\nagain\n', 0],
])('wherever %j is cut in two, at most %i characters of the secret show', async (marked, most) => {
  const text = marked.replace(/[«»]/g, '');
  const [lead, , trail] = marked.split(/[«»]/);
  for (let cut = 1; cut < text.length; cut++) {
    const [first, second] = [text.slice(0, cut), text.slice(cut)];
    const shown = await masked((it) => it.text(first, { isOpen: true }) + it.text(second, { before: first }));
    const rest = shown.replace(/\[REDACTED:[\w.]+\]/g, '');
    expect(rest.length, shown).toBeLessThanOrEqual(lead.length + trail.length + most);
    expect(rest).toContain('again');
  }
});

test.each(['Listening on http://localhost:3000', 'Password: ', 'building 42%', 'next token'])(
  'unfinished output stays: %j',
  async (text) => expect(await masked((masker) => masker.text(text, { isOpen: true }))).toBe(text),
);

test('nearly every generated password is masked whole, in each form in which programs print settings', async () => {
  const letters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
  const alphabets = [letters, '0123456789abcdef', `${letters}+/`, `${letters}-_`, `${letters}!@#$%^&*`];
  const forms = ['DB_PASSWORD=«»', 'export API_TOKEN="«»"', '{"apiKey":"«»"}', "{ secret: '«»' }", '  password: «»'];
  const seeds = fc.sample(fc.noBias(fc.uint8Array({ minLength: 32, maxLength: 32 })), { seed: 1, numRuns: 600 });
  const passwords = seeds.map((bytes, index) => {
    const alphabet = alphabets[index % alphabets.length];
    const text = Array.from(bytes.slice(0, [12, 16, 22, 32][index % 4]), (byte) => alphabet[byte % alphabet.length]);
    return text.join('') + (alphabet.endsWith('/') ? '==' : '');
  });
  const missed = await masked((masker) =>
    forms.flatMap((form) =>
      passwords
        .map((password) => masker.text(form.replace('«»', () => password)))
        .filter((result) => result.replace(/\[REDACTED:\w+\]/, '«»') !== form),
    ),
  );
  expect(missed.length / (forms.length * passwords.length), missed.slice(0, 40).join('  ')).toBeLessThan(0.005);
});
