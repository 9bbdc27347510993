import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

const HARM = 'docker compose down -v';

describe('just', () => {
  const justfile = `set dotenv-load
import 'more.just'
mod tools
alias n := nuke
home := env_var_or_default("TARGET", home_directory())
flags := "-" + "v"

default:
    @just --list

# Runs the tests
test *args: lint
    pytest {{args}}

lint:
    -ruff check .

[confirm]
nuke:
    @docker compose down {{ flags }}

after: lint && nuke

remove folder="missing":
    rm -rf {{folder}}

passes: (remove home)

[windows]
other-system:
    ${HARM}

script:
    #!/usr/bin/env python3
    import subprocess
    subprocess.run("${HARM}", shell=True)
`;
  verdictTable(
    {
      allow: [
        'just',
        'just test nuke',
        'just remove',
        'just --dry-run nuke',
        'just other-system',
        'just flags=-t1 nuke',
        'just tools',
      ],
      approve: [
        'just nuke',
        'just n',
        'just lint nuke',
        'just after',
        'just script',
        'just imported',
        'just tools::down',
        'just tools down',
        'cd src && just nuke',
      ],
      reject: ['just remove ~', 'just passes'],
    },
    { files: { justfile, 'more.just': `imported:\n  ${HARM}\n`, 'tools/mod.just': `up:\n  true\ndown:\n  ${HARM}\n` } },
  );
});

describe('Task', () => {
  const taskfile = `version: '3'
includes:
  db: ./db
vars:
  FLAGS: -v
tasks:
  default: task --list
  test:
    deps: [lint, env]
    cmds:
      - pytest {{.CLI_ARGS}}
  lint: [ruff check .]
  env:
    status: [test -f .env]
    cmds: [${HARM}]
  nuke:
    aliases: [n]
    cmds:
      - cmd: docker compose down {{.FLAGS}}
  later:
    cmds:
      - defer: { task: nuke }
  remove:
    cmd: rm -rf {{.WHAT | default "missing"}} {{.CLI_ARGS}} {{joinPath .A .B}}
  passes:
    cmds:
      - task: remove
        vars: { WHAT: '~' }
`;
  verdictTable(
    {
      allow: ['task', 'task test -- nuke', 'task remove', 'task --dry nuke', 'task nuke FLAGS=', 'task db:up'],
      approve: ['task nuke', 'task lint n', 'task later', 'task db:down', 'task -f env'],
      reject: ['task passes', 'task remove -- ~', 'task remove WHAT=/'],
    },
    { files: { 'Taskfile.yml': taskfile, 'db/Taskfile.yaml': `tasks:\n  up: 'true'\n  down: ${HARM}\n` } },
  );
});

describe('mise', () => {
  const config = `[tasks]
short = "${HARM}"

[tasks.test]
run = ["ruff check .", "pytest"]

[tasks."all:fresh"]
alias = "f"
depends = ["short"]

[tasks.remove]
run = "rm -rf"
`;
  verdictTable(
    {
      allow: ['mise run test', 'mise test', 'mise install', 'mise run -n short'],
      approve: [
        'mise run short',
        'mise short',
        'mise r f',
        "mise run 'all:*'",
        'mise run test ::: short',
        'mise run db:down',
      ],
      reject: ['mise run remove ~'],
    },
    { files: { 'mise.toml': config, 'mise-tasks/db/down': `#!/bin/sh\n${HARM}\n` } },
  );
});

describe('Composer', () => {
  const scripts = {
    test: ['Composer\\Config::disableProcessTimeout', '@php vendor/bin/phpunit'],
    fresh: '@php artisan migrate:fresh',
    ci: ['@test', '@fresh'],
    'post-update-cmd': HARM,
  };
  verdictTable(
    {
      allow: ['composer test', 'composer install', 'composer update --no-scripts'],
      approve: ['composer fresh', 'composer run-script ci', 'composer require a/b'],
    },
    { files: { 'composer.json': JSON.stringify({ scripts }), 'composer.lock': '{}' } },
  );
});

describe('a task file that does not parse is passed over', () => {
  verdictTable(
    { allow: ['task a', 'mise run a', 'composer a', 'npm run a', 'just a', 'make a'] },
    {
      files: {
        'Taskfile.yml': 'tasks: [',
        'mise.toml': '[tasks',
        'composer.json': '[]',
        'package.json': '{"scripts": 1',
        justfile: 'a := {{\n: (',
        Makefile: 'A = $(A)\nendif\nifeq (\na: a\n\t$(A) $(',
      },
    },
  );
});

describe("Task's loops, platforms and includes, and Composer's aliases", () => {
  const files = {
    'Taskfile.yml': `includes:
  flat: { taskfile: ./more.yml, flatten: true }
  database: { taskfile: ./more.yml, aliases: [d] }
vars: { FLAGS: '-t,-v' }
tasks:
  listed:
    cmds: [{ for: [-t, -v], cmd: 'docker compose down {{.ITEM}}' }]
  split:
    cmds: [{ for: { var: FLAGS, split: ',', as: FLAG }, cmd: 'docker compose down {{.FLAG}}' }]
  step-elsewhere:
    cmds: [{ cmd: ${HARM}, platforms: [windows/amd64] }]
  elsewhere: { platforms: [windows], cmds: [${HARM}] }
  here: { platforms: [linux, darwin], cmds: [${HARM}] }
`,
    'more.yml': `tasks: { inner: ${HARM} }`,
    'composer.json': JSON.stringify({ scripts: { tidy: HARM }, 'scripts-aliases': { tidy: ['t'] } }),
  };
  verdictTable(
    {
      allow: ['task step-elsewhere', 'task elsewhere', 'task missing'],
      approve: ['task listed', 'task split', 'task here', 'task inner', 'task d:inner', 'composer t'],
    },
    { files },
  );
});
