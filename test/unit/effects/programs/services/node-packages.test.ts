import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a package runner runs the program it names', () => {
  verdictTable({
    urgent: [
      'npx -y prisma@latest migrate reset',
      'npx -p prisma prisma migrate reset',
      'npm exec -- prisma migrate reset',
      'npm exec prisma -- migrate reset',
      'pnpm --filter api exec prisma migrate reset',
      'pnpm dlx @railway/cli down',
      'pnpm prisma migrate reset',
      'yarn workspace api run prisma migrate reset',
      'bunx --bun prisma migrate reset',
      'bun x prisma migrate reset',
      'npx rimraf src',
      'npm unpublish app@1.0.0',
    ],
    reject: [
      "npx -c 'rm -rf ~'",
      'pnpm -C config exec cat secrets.yml',
      "bun -e \"console.log(require('fs').readFileSync('.env', 'utf8'))\"",
    ],
    allow: [
      'npm install && npm run build && npm pack',
      'pnpm rm src',
      'yarn install && yarn format',
      'npx tsc --noEmit',
      'bun test src/app.ts',
    ],
  });
});

describe('packages and scripts that stand for system commands', () => {
  verdictTable({ approve: ['npx trash-cli notes.txt', 'npx del notes.txt', 'npm run env'], allow: ['pnpm env list'] });
});
