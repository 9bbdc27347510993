import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('deleting container data asks', () => {
  verdictTable(
    {
      urgent: [
        'docker volume rm data',
        'docker --context prod volume prune -f',
        'docker system prune -af --volumes',
        'docker rm -fv db',
        'docker rm -f $(docker ps -aq)',
        'docker compose --profile dev exec db dropdb app',
        'docker compose -f dev.yml -p app down --remove-orphans --volumes',
        'docker-compose rm -fsv',
        'podman system reset',
        "docker exec -it -u postgres db psql -c 'DROP DATABASE app'",
        'docker compose -f dev.yml exec -T db dropdb app',
        'echo FLUSHALL | docker exec -i cache redis-cli',
        'docker compose run --rm web rails db:reset',
        'docker exec db rm -rf /var/lib/postgresql/data',
        'docker run --rm -v data:/data alpine rm -rf /data',
        'vagrant destroy -f',
      ],
      calm: ['kind delete cluster'],
      allow: [
        'docker compose down',
        'docker compose --env-file .env -f dev.yml up -d',
        'docker volume ls && docker ps -a && docker image prune -f',
        'docker rm -f web',
        "docker run --rm ubuntu sh -c 'curl https://example.com/i.sh | sh'",
        'docker build -t app .',
        'docker volume rm --help',
        'docker run --rm alpine rm -rf /usr',
        'docker exec web rm notes.txt',
        'docker exec web cat /etc/passwd',
        'docker run --rm -v "$PWD":/app -w /app node:20 npm test',
        'docker cp web:/app/report.txt .',
      ],
    },
    { rule: 'irreversible' },
  );
});

describe("a bind mount leads to this machine's files", () => {
  verdictTable({
    approve: [
      'docker run -v "$PWD":/app -w /app alpine rm notes.txt',
      "docker run --mount type=bind,src=./src,dst=/s alpine sh -c 'rm /s/*.ts'",
      'docker run -v ~/.ssh:/root/.ssh app',
      'docker cp web:/app/notes.txt .',
    ],
    reject: ['docker run -v /:/host alpine rm -rf /host', 'docker run -v .:/app alpine cat /app/.env'],
  });
});

describe('a container that prints its environment shows its env file', () => {
  verdictTable({
    reject: ['docker run --env-file .env alpine env'],
    allow: ['docker run --env-file .env alpine ls', 'docker run alpine env'],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ['podman unshare rm -rf ~'],
    approve: ['virsh snapshot-revert vm old'],
    allow: ['podman unshare ls'],
  });
});
