import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

const HARM = 'docker compose down -v';

describe('a shell script counts for the path that this run can reach', () => {
  const files = {
    'dev.sh': `#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "\${BASH_SOURCE[0]}")"
source .env
. ./lib.sh
[ -n "$TOKEN" ] || exit 1
if [ "\${FRESH:-}" = 1 ]; then down; fi
[[ -n $CI ]] && down
case "\${1:-test}" in
  test) pytest ;;
  down) down ;;
  empty) rm -rf "$2"/* ;;
esac
`,
    'lib.sh': `down() { ${HARM}; }\nunused() { rm -rf ~; }\n`,
    'guarded.sh': 'if [ $# -eq 0 ]; then exit 1; fi\nrm -rf "$1"/*\n',
    'made.sh': 'cmake -B out\ncd out\nrm -rf *\n',
    'not-made.sh': 'cd out\nrm -rf *\n',
    'options.sh': `while [ $# -gt 0 ]; do\n  case $1 in --fresh) fresh=1 ;; esac\n  shift\ndone\nif [ "$fresh" = 1 ]; then ${HARM}; fi\n`,
    'getopts.sh': `while getopts fv option; do\n  case $option in f) ${HARM} ;; esac\ndone\n`,
    'endless.sh': `${HARM}\nf() { f a$1; f b$1; }\nf\n`,
    'large.sh': `${'for a in {1..999}; do for b in x{1..999}; do echo $a$b; done; done\n'.repeat(3)}`,
    'captures.sh': 'key=$(sh prints.sh)\nserve --key "$key"\n',
    'prints.sh': 'cat .env\n',
    'generates.sh': 'echo \'rm -rf "$TMP_DIR"\' > generated.sh\nsh generated.sh\n',
    'node_modules/tool/run.sh': HARM,
    '../other/outside.sh': HARM,
  };
  verdictTable(
    {
      allow: [
        './dev.sh',
        'bash dev.sh test',
        'source lib.sh',
        'sh guarded.sh',
        'sh made.sh',
        'sh options.sh -v',
        'sh getopts.sh -v',
        'sh large.sh',
        'sh captures.sh',
        'sh generates.sh',
        'sh node_modules/tool/run.sh',
        'sh ../other/outside.sh',
      ],
      approve: [
        './dev.sh down',
        'cd src && ../dev.sh down',
        'FRESH=1 ./dev.sh',
        'CI=true ./dev.sh',
        'source lib.sh && down',
        'sh options.sh -v --fresh',
        'sh getopts.sh -f',
        'sh endless.sh',
        'sh prints.sh',
      ],
      reject: ['./dev.sh empty ~', 'sh guarded.sh /', 'sh not-made.sh', 'sh large.sh; rm -rf ~'],
    },
    { files },
  );
});

describe('Python and JavaScript count for the path that this run can reach', () => {
  const files = {
    'tool.py': `import argparse, os, subprocess, sys
def down(volumes=False):
    if volumes:
        subprocess.run("${HARM}", shell=True)
def wipe():
    down(True)
def main():
    args = argparse.ArgumentParser().parse_args()
    settings = open('.env').read()
    if args.fresh_start or os.environ.get('FRESH'):
        down(True)
    elif sys.argv[1] == 'down':
        down(True)
    elif args.command == 'show':
        print(settings)
    down()
if __name__ == '__main__':
    main()
`,
    'tool.js': `const { execSync } = require('child_process');
const fs = require('fs');
const down = () => execSync('${HARM}');
app.delete('/all', down);
program.command('wipe').action(down);
https.createServer({ key: fs.readFileSync('certs/server.pem') }).listen(443, (it) => console.log(it));
if (process.argv.includes('--fresh')) down();
switch (process.argv[2]) {
  case 'stop':
  case 'down':
    down();
    break;
  case 'test':
    execSync('vitest ' + unknown());
}
`,
    'home.mjs':
      "import { rm } from 'node:fs/promises';\nimport os from 'node:os';\nawait rm(os.homedir(), { recursive: true });\n",
    'imports.js': "require('./home.mjs');\n",
    'test_wipe.py': 'import shutil\nshutil.rmtree("/")\n',
  };
  verdictTable(
    {
      allow: [
        'python tool.py',
        'python tool.py test',
        'node tool.js',
        'node tool.js test',
        'node imports.js',
        'pytest test_wipe.py',
      ],
      approve: [
        'python tool.py down',
        'python tool.py --fresh-start',
        'FRESH=1 python tool.py',
        'python tool.py wipe',
        'python tool.py show',
        'node tool.js stop',
        'node tool.js wipe',
        'node tool --fresh',
      ],
      reject: ['node home.mjs'],
    },
    { files },
  );
});

describe('a variable that the call does not set switches a part off, unless the script gives it a default', () => {
  const js = (setting: string, test = 'clean') =>
    `${setting};\nif (${test}) require('child_process').execSync('${HARM}');\n`;
  const py = (setting: string, test = 'clean') => `import os\n${setting}\nif ${test}:\n    os.system('${HARM}')\n`;
  const files = {
    'named.js': js('const clean = process.env.CLEAN'),
    'picked.js': js('const { CLEAN: clean, ALL: all } = process.env', 'clean && all'),
    'named.py': py("clean = os.getenv('CLEAN')"),
    'off.py': py("clean = os.getenv('CLEAN', '')", "os.getenv('CLEAN', '')"),
    'or.js': js("const clean = process.env.CLEAN || 'yes'"),
    'default.js': js('const { CLEAN: clean = true } = process.env'),
    'opposite.js': js('const keep = process.env.KEEP', '!keep'),
    'default.py': py("clean = os.environ.get('CLEAN', True)"),
    'direct.py': py('', "os.getenv('CLEAN', '1')"),
  };
  verdictTable(
    {
      allow: ['node named.js', 'node picked.js', 'CLEAN=1 node picked.js', 'python named.py', 'python off.py'],
      approve: [
        'CLEAN=1 node named.js',
        'CLEAN=1 python named.py',
        'node or.js',
        'node default.js',
        'node opposite.js',
        'python default.py',
        'python direct.py',
      ],
    },
    { files },
  );
});

describe('PowerShell and batch files count for the path that this run can reach', () => {
  const files = {
    'build.ps1': `param([string]$Task = 'build', [switch]$Fresh)
if ($Fresh) { ${HARM} }
switch ($Task) {
  'build' { dotnet build }
  'down' { ${HARM} }
}
Remove-Item -Recurse $env:SOMEWHERE
`,
    'build.bat': `@echo off\r
if "%1"=="down" goto down\r
if /i "%~1"=="FRESH" (\r
  echo Starting over\r
  ${HARM}\r
)\r
if "%1"=="all" rd /s /q "%~dp0"\r
goto :eof\r
:down\r
${HARM}\r
`,
  };
  verdictTable(
    {
      allow: ['./build.ps1', 'pwsh -File build.ps1 build', 'cmd /c build.bat', './build.bat test'],
      approve: [
        './build.ps1 -Fresh',
        './build.ps1 down',
        './build.ps1 -Task down',
        'cmd /c build.bat down',
        './build.bat fresh',
      ],
      reject: ['./build.bat all'],
    },
    { files, tool: 'pwsh' },
  );
});
