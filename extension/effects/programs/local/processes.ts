import { commonHazards } from '../../core/hazard';
import { EMPTY, hasOrigin, SOME_NAME, unknown, type Value } from '../../core/value';
import { optionParser } from '../options';
import { type Family, program } from '../program';
import { harmfulWhen } from './harmful-when';
import { OUTPUT, TAME_LINE } from './streams';

const hazards = {
  killAll: {
    id: 'kill-all',
    class: 'irreversible',
    summary: { en: 'Kills all processes, or the one that runs the system', zh: '终止所有进程或系统的初始进程' },
    example: 'kill -9 -1',
  },
} satisfies Family['hazards'];

const { killByName } = commonHazards;
const PROCESS_IDS: Value = { text: `${SOME_NAME}\n`, origins: [{ kind: 'processes' }] };
const PROCESS_TABLE = unknown({ kind: 'processes' });

/** Whether the signal among these words only asks if a process is there, or lets it go on. */
function isHarmlessSignal(words: readonly Value[]): boolean {
  const line = words.map(({ text }) => text).join(' ');
  return /^(-|-[sn] ?|--signal[= ])(0|(SIG)?(CONT|WINCH))( |$)/i.test(line);
}

const parseSelection = optionParser({
  related: '-P= -g= -s= -F= --parent= --pgroup= --session= --pidfile=',
  count: '-c --count',
  valued: '-d= -G= -O= -r= -q= -t= -u= -U= --delimiter= --group= --terminal= --euid= --uid= --signal=',
});

/** Programs that list and kill processes. One picked by its id, its parent or its port is the agent's to kill. */
export const processes: Family = {
  hazards,
  programs: {
    kill(context, words) {
      if (isHarmlessSignal(words) || /^(-l|-L|--list|--table)$/.test(words[0]?.text ?? '')) return OUTPUT;
      const signalWords = /^(-s|-n|--signal)$/.test(words[0]?.text ?? '') ? 2 : words[0]?.text[0] === '-' ? 1 : 0;
      const targets = words.slice(signalWords);
      if (targets.some(({ text }) => /^-?1$/.test(text))) context.hazard(hazards.killAll);
      else if (targets.some((target) => hasOrigin(target, 'processes'))) context.hazard(killByName);
      return EMPTY;
    },
    pkill(context, words) {
      const selection = words.filter(({ text }) => !/^-([A-Z]{3,}\d?|term|stop|segv|usr\d|sig\w+)$/.test(text));
      const isByName = selection.length > 0 && !parseSelection(selection).has('related');
      if (isByName && !isHarmlessSignal(words)) context.hazard(killByName);
      return EMPTY;
    },
    'killall skill fkill tskill pskill': (context, words) => {
      const isQuery = words.length === 0 || /^(-l|--list|-V)$/.test(words[0]?.text ?? '');
      if (!isQuery && !isHarmlessSignal(words)) context.hazard(killByName);
      return EMPTY;
    },
    killall5: harmfulWhen([[/^/, hazards.killAll]]),
    taskkill(context, words) {
      const isByName = words.some((word) => /^(\/\/?|-)(im|fi)$/i.test(word.text) || hasOrigin(word, 'processes'));
      if (isByName) context.hazard(killByName);
      return OUTPUT;
    },
    pgrep: (_, words) => (parseSelection(words).has('related', 'count') ? TAME_LINE : PROCESS_IDS),
    pidof: () => PROCESS_IDS,
    'top htop tasklist jps pstree': () => PROCESS_TABLE,
    ps: program({
      options: {
        chosen: '-p= -q= --pid= --ppid= --quick-pid=',
        environment: '-E',
        valued: '-o= -O= -C= -u= -U= -g= -G= -t= --format= --sort= --user=',
      },
      run(_, args) {
        const showsEnvironment = args.has('environment') || /^[auxwfj]*e[auxwfj]*$/.test(args.words[0]?.text ?? '');
        if (showsEnvironment) return unknown({ kind: 'processes' }, { kind: 'environment' });
        return args.has('chosen') ? OUTPUT : PROCESS_TABLE;
      },
    }),
    lsof: (_, words) =>
      words.some(({ text }) => /:[\d\uFFFE\uFFFF]|^-\w*p/.test(text) && !text.includes('TCP:LISTEN'))
        ? OUTPUT
        : PROCESS_TABLE,
    fuser: program({
      options: { kill: '-k --kill', space: '-n= --namespace=' },
      run(context, args) {
        const isByPort = args.has('space') || args.operands.every(({ text }) => /\/(tcp|udp)$/.test(text));
        if (args.has('kill') && !isByPort) context.hazard(killByName);
        return isByPort ? TAME_LINE : PROCESS_IDS;
      },
    }),
  },
};
