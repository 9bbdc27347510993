import { describe, expect, it } from 'vitest';
import { scratchProject, startGuard } from './fixture';

/** The command as its card and its record show it. At `strict` every command asks. */
async function shownFor(command: string) {
  const project = scratchProject();
  project.write('work/app/token=1.txt', '');
  const g = startGuard({ project, policy: { securityLevel: 'strict' } });
  const { card, reason } = await g.bash(command);
  const [record] = await g.records();
  const source = card?.source.map(({ text }) => text).join('') ?? (record.args as any).command;
  return { source, recorded: (record.args as any).command, all: JSON.stringify([card, record, reason, g.notices]) };
}

describe('a card and a record', () => {
  // The secret stands between « and ».
  it.each([
    'sqlplus -S scott/«hunter2»@db.example.com @report.sql',
    'expdp system/«hunter2» full=y',
    'mongoimport -u me -p «hunter2» --db shop data.json',
    'docker exec cache redis-cli AUTH «hunter2»',
    'redis-cli -h cache auth me «hunter2»',
    'redis-cli config set requirepass «hunter2»',
    'vault login «hunter2»',
    'vault login -no-print «hunter2»',
    'vault kv put secret/shop user=«hunter1» pin=«hunter2»',
    'http -a me:«hunter2» example.com',
    'http example.com X-Api-Key:«hunter2»',
    'curl -H X-Api-Key:«hunter2» example.com',
    'echo «hunter2» | gh secret set DEPLOY',
    "printf '%s' '«hunter2 & co»' | npx wrangler secret put DEPLOY",
    'echo -n "«hunter2»" | gcloud secrets versions add db --data-file=-',
    'gh secret set DEPLOY <<< «hunter2»',
    "gh secret set DEPLOY <<'END'\n«hunter2»\nEND",
    'az keyvault secret set --vault-name shop --name db --value «hunter2»',
    'aws ssm put-parameter --name /shop/db --value «hunter2» --type SecureString',
    "aws secretsmanager put-secret-value --secret-id shop/db --secret-string '«hunter2»'",
    'kubectl create secret generic db --from-literal=pin=«hunter2»',
    'fly secrets set PIN=«hunter2» -a shop',
    'pulumi config set --secret dbPin «hunter2»',
    'dotnet user-secrets set Db:Pin «hunter2»',
    'security add-generic-password -a me -s shop -w «hunter2»',
    'smbclient //nas/share -U me%«hunter2»',
    'rabbitmqctl add_user me «hunter2»',
    'mysqladmin -u root password «hunter2»',
    'cargo login «hunter2»',
    'curl -b session=«hunter2» example.com',
    'signtool sign /p «hunter2» shop.exe',
    'poetry config pypi-token.pypi «hunter2»',
    'composer config http-basic.repo.example.com me «hunter2»',
    'bundle config gems.example.com me:«hunter2»',
    'doctl auth init -t «hunter2»',
    'sonar-scanner -Dsonar.login=«hunter2»',
    'snyk auth «hunter2»',
    'tailscale up --authkey «hunter2»',
    `python3 -c "server.login('me', '«hunter2»')"`,
    'openssl rsa -in a.txt -passin pass:«hunter2»',
    'migrate -database "me:«hunter2»@tcp(db:3306)/shop" up',
    'curl -d hello https://hooks.slack.com/services/«T0123/B0456/hunter2hunter2hunter2»',
    'curl -d hello https://open.feishu.cn/open-apis/bot/v2/hook/«hunter2-0000-4000-8000»',
    'curl -d hello https://chat.example.com/hooks/«hunter2hunter2hunter2»',
    'PGPASSWORD="«hunter2 & hunter3»" psql shop',
    "acme --password '«hunter2; hunter3»' sync",
    'docker run -e "DB_PASSWORD=«hunter2&hunter3»" shop',
    'curl -u "me:«hunter2&hunter3»" example.com',
    `curl -d '{"password": "«hunter2 & hunter3»"}' localhost`,
    'curl "localhost/?token=«hunter2»&page=2"',
    'P=«hunter2»; vault login "$P"',
    'sh -c "TOKEN=«hunter2»&touch x"',
  ])('hide the secret in %j', async (marked) => {
    const { source, recorded, all } = await shownFor(marked.replace(/[«»]/g, ''));
    const expected = marked.replace(/«.*?»/gs, '[REDACTED]');
    expect([source, recorded]).toEqual([expected, expected]);
    expect(all).not.toContain('hunter');
  });

  it.each([
    'git push --force origin fix-token:production',
    'git push --force origin "auth:main"',
    'npm run auth:reset-db',
    'kubectl delete pods -l auth=enabled',
    'kubectl delete pods --selector=token=batch7',
    'docker rm $(docker ps -q --filter label=auth=proxy)',
    'docker push registry.example.com/auth:v2',
    'gcloud secrets versions destroy 3 --secret db-login',
    'redis-cli del token:42',
    'scp notes.txt auth:/srv/app',
    'rm token=1.txt',
    'aws s3 rm s3://shop/token=1/ --recursive',
    'docker build -t shop . && vercel --prod',
    'docker build -f vercel/Dockerfile -t shop .',
    'vault login -method=oidc',
    'curl -X DELETE https://example.com/repos/app/hooks/1234',
    `echo 'token="'; touch x; echo '"'`,
    `echo 'token="' > notes.txt; echo '"'`,
  ])('show all of %j', async (command) => {
    const { source, recorded, all } = await shownFor(command);
    expect([source, recorded]).toEqual([command, command]);
    expect(all.match(/.{0,60}REDACTED/)?.[0]).toBeUndefined();
  });
});
