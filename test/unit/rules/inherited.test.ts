import { afterAll, describe, expect, test } from 'vitest';
import { currentEnvironment } from '../../../extension/agents/environment';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { createGitProject } from '../../support/git-project';
import { createProject, judging } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';

const project = createProject();
afterAll(project.remove);
const startedWith = (variables: Record<string, string>) =>
  judging(project.workspace, currentEnvironment({ HOME: project.home, ...variables }), nodeFileSystem);

describe('a variable that the agent was started with, and that names a sensitive file', () => {
  verdictTable(
    {
      reject: ['cat "$FILE"', 'grep -v "^#" $SETTINGS', 'head "$DEPLOY_KEY"'],
      allow: ['cut -d= -f1 "$FILE"', 'ssh -i "$DEPLOY_KEY" example.com ls', 'cat "$NOTES" "$SSL_CERT_FILE"'],
    },
    {
      rule: 'sensitiveFiles',
      project: startedWith({
        FILE: '.env',
        SETTINGS: `${project.workspace}/.env.production`,
        DEPLOY_KEY: `${project.home}/.ssh/id_ed25519`,
        NOTES: 'notes.txt',
        SSL_CERT_FILE: 'certs/server.pem',
      }),
    },
  );
});

test.each([
  ['GIT_SSH_COMMAND', 'sshpass -p canary ssh -i /home/me/.ssh/id_rsa'],
  ['DB_PASSWORD', 'canary.key'],
  ['API_TOKEN', 'canary/credentials'],
  ['BUNDLE', 'https://files.example.com/canary/server.pem'],
])('%s is not told to the Guard if it only ends like a sensitive file: %s', (name, value) => {
  expect(JSON.stringify(currentEnvironment({ HOME: project.home, [name]: value }))).not.toContain('canary');
});

describe('the database that the agent was started with', () => {
  const commands = ['npm test', 'pytest', 'npx prisma migrate deploy', 'node scripts/seed.js'];
  verdictTable(
    {
      urgent: commands,
      allow: [
        'DATABASE_URL=postgres://localhost/shop npm test',
        'npm run build',
        'docker run --rm shop pytest',
        'npm run lint',
        'npm install',
        'node --version',
      ],
    },
    { rule: 'production', project: startedWith({ DATABASE_URL: 'postgres://shop:x@prod-db.example.com/shop' }) },
  );
  for (const url of ['postgres://shop:prod@dev-db.example.com/shop', 'postgres://localhost/shop_production'])
    describe(url, () => verdictTable({ allow: commands }, { project: startedWith({ DATABASE_URL: url }) }));

  test.each([
    'postgres://shop:canary@db.example.com/shop?password=canary',
    'postgres://shop:one@canary@db.example.com/shop',
    'postgres://shop:canary/canary?canary@db.example.com/shop',
    'postgres://db.example.com/shop?password=one@canary',
    'postgres://shop:canary',
    'postgres://shop:canary/shop',
    'sqlserver://db.example.com;password=canary',
  ])('is told to the Guard without the password of %s', (url) => {
    expect(JSON.stringify(currentEnvironment({ HOME: project.home, DATABASE_URL: url }))).not.toContain('canary');
  });
});

describe("a .env that is a link to production's file", () => {
  const app = createGitProject({ '.gitignore': '.env*\n' });
  app.put({ '.env.development': 'A=2\n', 'api/.env.production': 'A=1\n' });
  app.shell('ln -s .env.development .env; ln -s .env.production api/.env');
  afterAll(app.remove);
  verdictTable(
    {
      urgent: ['cd api && pytest', 'cd api && npx prisma migrate deploy', 'cd api && python seed.py'],
      allow: [
        'pytest',
        'python seed.py',
        'cd api && npm run build',
        'cd api && DATABASE_URL=postgres://localhost/shop pytest',
      ],
    },
    { rule: 'production', project: app },
  );
});
