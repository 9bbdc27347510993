import type { Context } from '../../core/context';
import { concat, EMPTY, literal, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { optionParser } from '../options';
import { type Family, program } from '../program';
import { OUTPUT } from './streams';

const parseTmuxCommand = optionParser(
  { folder: '-c=', valued: '-t= -s= -n= -e= -F= -x= -y= -N= -p=' },
  { stopAtOperand: true },
);
const STARTS_COMMAND = /^(new|neww|splitw|run|respawn[pw]|popup|(new|split|respawn|run)-\w+|display-popup|pipe-pane)$/;

/** What keys type. Those that are not text, such as `C-c`, type nothing. */
function typed(keys: readonly Value[]): Value {
  return concat(
    keys.map((key) => {
      if (/^(Enter|KPEnter|C-[mj])$/i.test(key.text)) return literal('\n');
      if (key.text === 'Space') return literal(' ');
      return /^([CMS]-\S+|Escape|Tab|BSpace|Up|Down|Left|Right|F\d+)$/.test(key.text) ? EMPTY : key;
    }),
  );
}

function runTmuxCommand(outer: Context, [name = EMPTY, ...words]: readonly Value[]): void {
  const args = parseTmuxCommand(words);
  const context = inFolders(outer, args.values('folder'));
  if (/^send(-keys)?$/.test(name.text)) context.interpret('bash', typed(args.operands));
  else if (!STARTS_COMMAND.test(name.text)) return;
  else if (args.operands.length === 1) runInShell(context, args.operands);
  else context.spawn(args.operands);
}

/** Programs that run commands in a terminal of their own. */
export const terminals: Family = {
  programs: {
    'tmux byobu': program({
      options: { command: '-c=', valued: '-f= -L= -S= -T=' },
      stopAtOperand: true,
      run(context, args) {
        if (args.has('command')) return runInShell(context, args.values('command'));
        const commands: Value[][] = [[]];
        for (const word of args.operands) {
          if (word.text === ';') commands.push([]);
          else commands.at(-1)?.push(word);
        }
        for (const command of commands) runTmuxCommand(context, command);
        return OUTPUT;
      },
    }),
    screen: program({
      options: { remote: '-X', query: '-ls -list -wipe -r -x', valued: '-c= -e= -h= -p= -s= -S= -t= -T= -Logfile=' },
      stopAtOperand: true,
      run(context, args) {
        const [action, text = EMPTY] = args.operands;
        if (!args.has('remote')) return args.has('query') ? OUTPUT : context.spawn(args.operands);
        if (action?.text === 'stuff')
          return context.interpret('bash', withText(text, text.text.replace(/\\[nr]|\^M|\r/g, '\n')));
        return /^(exec|screen)$/.test(action?.text ?? '') ? context.spawn(args.operands.slice(1)) : OUTPUT;
      },
    }),
    'xterm konsole alacritty gnome-terminal x-terminal-emulator': (context, words) => {
      const start = words.findIndex(({ text }) => /^(-e|-x|--|--command)$/.test(text));
      const command = start < 0 ? [] : words.slice(start + 1);
      return command.length === 1 ? runInShell(context, command) : context.spawn(command);
    },
  },
};
