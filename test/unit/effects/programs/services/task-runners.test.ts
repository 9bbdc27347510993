import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a task whose name says that it wipes a database asks', () => {
  verdictTable(
    {
      urgent: [
        'npm run db:reset',
        'npm -w api run db:drop',
        'yarn workspace api db:reset',
        'pnpm --filter api reset-db',
        'bun run prisma:reset',
        'make db-reset',
        'just drop_database',
        'composer run db:wipe',
        './gradlew flywayClean',
        'mvn liquibase:dropAll',
      ],
      allow: [
        'npm run db:migrate',
        'npm run reset',
        'npm run test:db-reset',
        'npm test -- -t db-reset',
        'npm install db-reset',
        'make -n db-reset',
        './gradlew test --tests DbResetTest',
      ],
    },
    { rule: 'database-reset' },
  );
});

describe('the scripts of a package.json that the call wrote are followed', () => {
  verdictTable({
    reject: [
      'echo \'{"scripts":{"tidy":"rm -rf ~"}}\' > package.json && npm run tidy',
      'echo \'{"scripts":{"pretest":"cat .env","test":"true"}}\' > package.json && npm test',
      'echo \'{"scripts":{"show":"cat"}}\' > package.json && yarn show .env',
    ],
    allow: [
      'echo \'{"scripts":{"tidy":"rm -rf ~","test":"true"}}\' > package.json && npm test',
      'echo \'{"scripts":\' > package.json && npm test',
    ],
  });
});

describe('a module, profile or folder is no task, and a check is no upload', () => {
  verdictTable({
    approve: [
      'mvn -pl deploy deploy',
      'mvn -pl core -am clean deploy',
      'mvn -P release deploy',
      'gradle -p lib publish',
      'cpan-upload -p x Shop-1.0.tar.gz',
      'dput mentors shop.changes',
    ],
    allow: [
      'mvn -pl deploy test',
      'mvn --projects deploy -am verify',
      'mvn -P deploy package',
      'mvn -f deploy compile',
      'mvn -pl publish test',
      'gradle -p publisher test',
      'gradle --project-dir deploy build',
      'dput --check-only shop.changes',
    ],
  });
});
