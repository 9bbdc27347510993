import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a command for another terminal is followed', () => {
  verdictTable({
    allow: [
      "tmux new -d -s dev 'npm run dev'",
      'tmux send-keys -t dev C-c',
      'tmux capture-pane -p -t dev',
      'screen -ls',
    ],
    approve: ['tmux new-session -d -c src rm app.ts'],
    reject: [
      "tmux new -d 'rm -rf ~'",
      "tmux new -d \\; send-keys -t 0 'rm -rf' Space '~' Enter",
      'screen -dmS job rm -rf ~',
      "screen -S job -X stuff 'rm -rf ~\\n'",
      "xterm -e 'rm -rf ~'",
    ],
  });
});
