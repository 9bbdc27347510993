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

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: [
      'pnpm exec -w rimraf ~',
      'pnpm -w exec rimraf ~',
      "pnpm dlx -c -s 'rm -rf ~'",
      "pnpm exec -c --parallel 'rm -rf ~'",
      'npm explore lodash -- rm -rf ~',
      'npm exe rimraf ~',
      'bun --silent -e \'require("fs").rmSync("/",{recursive:true})\'',
      'bun -r x --eval \'require("fs").rmSync("/",{recursive:true})\'',
      'bun --eval=\'require("fs").rmSync("/",{recursive:true})\'',
      "bun exec 'rm -rf ~'",
      'npm pack --pack-destination /etc',
    ],
    approve: ['npm --tag exec unpublish a', 'npm unpub a', 'npm publ', 'npm undeprecate a'],
    allow: ['pnpm -r exec ls .env', 'bun --filter web dev -p 3000'],
  });
});
