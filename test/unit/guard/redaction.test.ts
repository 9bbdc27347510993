import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactAndTruncate, redactArguments, redact } from '../../../extension/secrets/redact';

const TOKEN = `ghp_${'aB3dE5'.repeat(6)}`;

describe('redact', () => {
  // The secret stands between « and ».
  it.each([
    'API_KEY=«hunter2» npm start',
    'export DB_PASSWORD="«two words»"; rm x',
    "PGPASSWORD='«a;b&c|d»' psql",
    'KEY=«hunter2»',
    `"Cookie: «${'a=b'.repeat(40)}»`,
    'PASSWORD=«hun"ter 2»" run',
    "PASSWORD='«it'\\''s mine»' run",
    'PASSWORD=«hun\\ ter» run',
    "SECRET=$'«hunter2»'",
    'password = """«hunter 2»"""',
    'const apiKey: string = "«hunter2»";',
    'os.environ.setdefault("API_KEY", "«hunter2»")',
    '<password>«hunter2»</password>',
    'ENV API_KEY «hunter2»',
    'curl -H "Authorization: Bot «hunter2»" x',
    'curl -b "«session=hunter2»" x',
    'git clone https://«0123456789abcdef0123»@example.com/x.git',
    'psql "postgres://me:«a/b&c»@host/db"',
    'gh secret set NAME --body «hunter2»',
    'ConvertTo-SecureString "«hunter2»" -AsPlainText',
    'STRIPE_KEY_2=«hunter2»',
    'PASSWORD=«pa$$word» rm y',
    'PASSWORD=«x»;rm y',
    'PASSWORD=«x\\\\» rm y',
    'TOKEN=«abc»$(rm -r x)',
    'TOKEN="«abc»`rm -r x`"',
    'TOKEN=«Ab1cd2»; curl -H "Authorization: Bearer $TOKEN" x',
    '$env:API_TOKEN = "«hunter2»"',
    'os.environ["API_KEY"] = "«hunter2»"',
    "connect(user='me', password='«hunter 2»')",
    "# don't share\npassword = '«hunter 2»'",
    'db:\r\n  password: «hunter2»\r\n  host: x',
    '{"apiKey": "«hun\\"ter2»", "user": "me"}',
    `curl -d '{"client_secret":"«hunter2»"}' x`,
    'curl -d "{\\"password\\":\\"«hunter 2»\\"}" x',
    'curl -H "Authorization: Bearer «hunter»" x',
    "curl -H 'authorization: Basic «aGk6dGhlcmU=»' x",
    'curl -H "X-Api-Key: «hunter2»" x',
    'curl -H "Cookie: «a=1; session=hunter2»" x',
    'curl "https://x/?access_token=«hunter2»&page=2"',
    'curl "https://x/?key=«hunter2»"',
    'git clone https://me:«hun@ter2»@example.com/x.git',
    'redis://:«hunter2»@localhost:6379',
    'curl -su me:«hunter2» x',
    'curl --user "me:«hunter2»" x',
    'tool --password «hunter2» --verbose',
    'tool --api-key=«hunter2»',
    'mysql -u root -p«hunter2» shop',
    "mysqldump -p'«hunter 2»' shop",
    'sshpass -p «hunter2» ssh -p 22 host',
    'docker login -u me -p «hunter2»',
    'redis-cli -a «hunter2» ping',
    'aws configure set aws_secret_access_key «hunter2»',
    'npm config set //example.com/:_authToken «hunter2»',
    `psql -c "CREATE USER me PASSWORD '«hunter2»'"`,
    `echo «${TOKEN}» | gh auth login --with-token`,
    'password: «correct horse battery»',
    'db:\n  password: |\n    «hunter2»\n  host: x',
    '{"password":\n  "«hunter2»"}',
    '- name: DB_PASSWORD\n  value: «hunter2»',
    '<add key="ApiKey" value="«hunter2»"/>',
    '["--password", "«hunter2»"]',
    'tool --token \\\n  «hunter2»',
    'set -x API_TOKEN «hunter2»',
    'git config user.password «hunter2»',
    'echo «hunter2» | docker login -u me --password-stdin',
    'docker login --password-stdin <<< «hunter2»',
    'echo "«hunter2»" | sudo -S ls',
    'helm registry login -u me \\\n  -p «hunter2» x',
    'mariadb-dump -p«hunter2» shop',
    'htpasswd -b file me «hunter2»',
    'openssl enc -aes-256-cbc -k «hunter2»',
    'keytool -storepass «hunter2»',
    'zip -P «hunter2» a.zip b',
    'sqlcmd -U sa -P «hunter2»',
    'machine example.com login me password «hunter2»',
    'curl -H "Authorization: Key «hunter2»" x',
    'curl --oauth2-bearer «hunter2» x',
    'curl -u «hunter2hunter2»: x',
    'curl https://example.com/bot123456789:«AAhunter2hunter2hunter2»/getMe',
    'vault login «hvs.hunter2hunter2hunter2hunter2»',
    'requests.get(url, auth=("me", "«hunter2»"))',
    "ALTER USER me IDENTIFIED WITH mysql_native_password BY '«hunter2»'",
    'DBPASS=«hunter2» run',
    'openaiKey: "«hunter2»"',
    '密码：«hunter2»',
    'password = «password»',
    'key = ("«-----BEGIN PRIVATE KEY-----\\n"\n "MIIhunter2\\n"\n "-----END PRIVATE KEY-----»")',
  ])('hides the secret in %j', (marked) => {
    expect(redact(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«.*?»/gs, '[REDACTED]'));
  });

  it.each([
    'TOKEN=$(rm -r x)',
    'TOKEN="$(rm -r x)"',
    'TOKEN=`rm -r x`',
    'TOKEN=${A:-$(rm -r x)}',
    'TOKEN= rm -r x',
    'TOKEN="rm -r x"; eval "$TOKEN"',
    "SECRET='rm -r x'; echo $SECRET | sh",
    'TOKEN=rm; $TOKEN -r x',
    'echo "TOKEN=";reboot;echo ""',
    `echo 'token="'; rm -r x; echo '"'`,
    'grep "password=" a.txt && rm "b"',
    'curl http://a:$(reboot)@host',
    'echo http://a:b;reboot;@host',
    'echo http://a:b&reboot&@host',
    'echo http://a:b;reboot$@',
    'token = os.system("rm -r x")',
    'password = os.environ["PASSWORD"]',
    'sorted(rows, key=len)',
    'Field(primary_key=True, max_tokens=100)',
    'docker run -u 1000:1000 -p 80:80 image',
    'mysql -p shop',
    'psql --no-password shop',
    'tool --password-file notes.txt',
    'pytest tests/test_password::test_reset',
    'git log --author=me',
    'print("PASS: created")',
    'curl http://localhost:3000/@me',
    'git commit -m "auth: add a login page"',
    'def login(user: str, password: str):',
    'if token == expected: run()',
    'self.token = token',
    'docker run -v ./secrets:/run/secrets image',
    'rsync -u host:/data .',
    'ls sk-learn-Tutorial-notebooks',
    'TOKEN="rm -r x"; env $TOKEN',
    'password: |\n  reboot',
    'password: |\n  Remove-Item docs',
  ])('leaves %j as it is', (text) => {
    expect(redact(text)).toBe(text);
  });

  it('never hides a command that follows any text', () => {
    const pieces = fc.constantFrom(...`TOKEN= password: --token -u a: " ' \\ x :// @ mysql -p Bearer`.split(' '), ' ');
    fc.assert(
      fc.property(fc.array(pieces), fc.array(pieces), fc.constantFrom('; ', '\n', ' && ', ' $('), (a, b, joint) => {
        expect(redact(`${a.join('')}${joint}rm -r docs ${b.join('')}`)).toContain('rm -r docs');
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});

describe('excerpts', () => {
  it('leave no part of a secret that the cut divides', () => {
    expect(redactAndTruncate(`echo ${TOKEN} done`, 15)).toBe('echo [REDACTED]… (+35)');
  });

  it('hide arguments by their name, at any depth', () => {
    const args = {
      api_key: 'a',
      nested: [{ password: 1234, credentials: { user: 'b' } }],
      argv: ['--token', 'c', 'd'],
      headers: [{ name: 'Authorization', value: 'e' }],
      limit: 3,
    };
    expect(redactArguments(args)).toEqual({
      api_key: '[REDACTED]',
      nested: [{ password: '[REDACTED]', credentials: '[REDACTED]' }],
      argv: ['--token', '[REDACTED]', 'd'],
      headers: [{ name: 'Authorization', value: '[REDACTED]' }],
      limit: 3,
    });
  });

  it('show a command whose argument is named after a secret', () => {
    expect(redactArguments({ password_command: 'rm -r docs' })).toEqual({ password_command: 'rm -r docs' });
  });

  it('keep the path that follows a huge content', () => {
    const args = { content: 'x'.repeat(1e6), more: 'y'.repeat(1e6), file_path: 'a.txt' };
    expect(redactArguments(args)).toMatchObject({ file_path: 'a.txt' });
  });

  it.each([
    ['long', { content: 'x'.repeat(1e6) }],
    ['wide', Array.from({ length: 1e5 }, (_, index) => ({ [index]: index }))],
    ['deep', JSON.parse('['.repeat(2000) + ']'.repeat(2000))],
  ])('of %s arguments are bounded', (_, args) => {
    expect(JSON.stringify(redactArguments(args)).length).toBeLessThan(8000);
  });
});
