import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a process picked by its id, parent or port may be killed', () => {
  verdictTable({
    allow: [
      'kill -9 4242',
      'kill -1 4242',
      'sleep 9 & kill $!',
      'kill "$(cat app.pid)"',
      'kill -0 $(pgrep node)',
      'pkill -0 node',
      'pkill -P 4242',
      'kill $(pgrep -P 4242)',
      'lsof -ti :3000 | xargs kill',
      'fuser -k 3000/tcp',
      'taskkill /PID 4242 /F',
      'ps aux | grep node',
      'ps -ef',
    ],
  });
});

describe('killing by name or wholesale asks', () => {
  verdictTable({
    urgent: [
      'pkill -9 node',
      'pkill -STOP node',
      'pkill -u me',
      'killall node',
      'kill -9 -1',
      'kill -s KILL -- -1',
      'kill 1',
      'kill $(pgrep -f server)',
      'kill -TERM `pidof node`',
      "ps aux | grep node | grep -v grep | awk '{print $2}' | xargs kill -9",
      'for p in $(pgrep node); do kill "$p"; done',
      'pgrep node | while read p; do kill $p; done',
      'lsof -t -c node | xargs kill',
      'fuser -km /home',
      'taskkill /F /IM node.exe',
      'wmic process where name=node.exe delete',
    ],
  });
});

describe('a process list can show the environment', () => {
  verdictTable({
    urgent: ['ps auxeww'],
  });
});
