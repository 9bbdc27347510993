import type { Context } from '../../core/context';
import { concat, derived, EMPTY, literal, unknown, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { type Family, type Program, program } from '../program';
import { runUnlisted } from '../unlisted';
import { OUTPUT, TAME_LINE } from './streams';

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const SHELL = literal('sh');

/** Runs `[NAME=VALUE]... COMMAND`; undefined if there is no command. */
function runWithAssignments(context: Context, words: readonly Value[]): Value | undefined {
  const variables = new Map<string, Value>();
  for (const [index, word] of words.entries()) {
    const [, name, text = ''] = ASSIGNMENT.exec(word.text) ?? [];
    if (name === undefined) return context.withVariables(variables).spawn(words.slice(index));
    variables.set(name, withText(word, text));
  }
  return undefined;
}

/** `PROGRAM [OPTION]... [SETTING]... COMMAND`. `valued` lists the options that take a value. */
function wrapper(valued = '', settings = 0): Program {
  return program({
    options: { valued },
    stopAtOperand: true,
    run(context, { operands }) {
      const command = operands.slice(settings);
      return runWithAssignments(context, command[0]?.text === '--' ? command.slice(1) : command) ?? TAME_LINE;
    },
  });
}

/** A wrapper that writes a report of its own with `-o`. */
function reportingWrapper(valued: string, append: string): Program {
  return program({
    options: { valued, append, output: '-o= --output= --log-file=' },
    stopAtOperand: true,
    run(context, args) {
      for (const name of args.values('output')) context.files[args.has('append') ? 'append' : 'write'](name, OUTPUT);
      return context.spawn(args.operands);
    },
  });
}

const profile = wrapper('-e= -o= -p= -t= -r= -C= -F= -x= --event= --output= --pid= --repeat= --call-graph=');

/** Programs that run another program. */
export const wrappers: Family = {
  programs: {
    'sudo doas pkexec run0 gsudo': program({
      options: {
        valued: `-u= -g= -h= -p= -r= -t= -C= -R= -T= -U= --user= --group= --host= --prompt= --role= --type= --chroot=
          --close-from= --command-timeout= --other-user=`,
        folder: '-D= --chdir=',
        shell: '-s -i --shell --login',
        edit: '-e --edit',
        query: '-l -v -V -K --list --validate --remove-timestamp',
      },
      stopAtOperand: true,
      run(context, args) {
        if (args.has('query')) return OUTPUT;
        if (args.has('edit')) return args.operands.forEach((name) => context.files.edit(name));
        const inside = inFolders(context, args.values('folder'));
        if (args.has('shell') && args.operands.length === 0) return inside.spawn([SHELL]);
        if (args.has('shell') && args.operands.length === 1) return runInShell(inside, args.operands);
        return runWithAssignments(inside, args.operands);
      },
    }),
    'su runuser': program({
      options: {
        command: '-c= --command= --session-command=',
        user: '-u= --user=',
        valued: '-s= -g= -G= -w= --shell= --group= --supp-group= --whitelist-environment=',
      },
      run(context, args) {
        if (args.has('user')) return context.spawn(args.words.slice(args.words.indexOf(args.operands[0] ?? EMPTY)));
        return args.has('command') ? runInShell(context, args.values('command')) : context.spawn([SHELL]);
      },
    }),
    'env genv': program({
      options: {
        valued: '-u= -P= -a= --unset= --argv0=',
        folder: '-C= --chdir=',
        split: '-S= --split-string=',
        clear: '-i --ignore-environment',
      },
      stopAtOperand: true,
      run(context, args) {
        const inside = inFolders(context, args.values('folder'));
        const hasDash = args.operands[0]?.text === '-';
        const command = args.operands.slice(hasDash ? 1 : 0);
        const split = args.value('split');
        if (split) return inside.interpret('bash', withText(split, `env ${split.text} "$@"`), [SHELL, ...command]);
        const listing = hasDash || args.has('clear') ? derived(concat(command)) : unknown({ kind: 'environment' });
        return runWithAssignments(inside, command) ?? listing;
      },
    }),
    printenv: program({
      run: (context, { operands }) =>
        operands.length === 0
          ? unknown({ kind: 'environment' })
          : concat(operands.flatMap(({ text }) => [context.variable(text), literal('\n')])),
    }),
    [`nohup setsid unbuffer chronic ifne fakeroot eatmydata catchsegv linux32 linux64 torsocks tsocks winpty nocache
      cross-env dbus-run-session dbus-launch systemd-cat firejail rlwrap tini dumb-init daemonize ccache sccache
      ld.so ld-linux-x86-64.so.2 ld-linux-aarch64.so.1`]: wrapper(),
    'nice gnice': wrapper('-n= --adjustment='),
    ionice: wrapper('-c= -n= -p= -P= -u= --class= --classdata= --pid= --pgid= --uid='),
    'timeout gtimeout': wrapper('-k= -s= --kill-after= --signal=', 1),
    'stdbuf gstdbuf': wrapper('-i= -o= -e= --input= --output= --error='),
    chrt: wrapper('-T= -P= -D= --sched-runtime= --sched-period= --sched-deadline=', 1),
    'taskset setarch faketime gosu su-exec setuidgid envdir logsave': wrapper('', 1),
    prlimit: wrapper('-o= -p= --output= --pid='),
    'numactl cpulimit': wrapper('-C= -N= -m= -i= -p= -l= --cpunodebind= --membind= --pid= --limit='),
    xcrun: wrapper('--sdk= -sdk= --toolchain='),
    rtk: (context, words) => context.spawn(words.slice(words[0]?.text === 'proxy' ? 1 : 0)),
    sg: (context, [, ...command]) =>
      runInShell(
        context,
        command.filter(({ text }) => text !== '-c'),
      ),
    perf: (context, [action, ...words]) =>
      /^(stat|record|trace)$/.test(action?.text ?? '') ? profile(context, words) : OUTPUT,
    caffeinate: wrapper('-t= -w='),
    arch: wrapper('-arch= -d= -e='),
    'proxychains proxychains4 sandbox-exec': wrapper('-f= -n= -p= -D='),
    unshare:
      wrapper(`-R= -w= -S= -G= --root= --wd= --setuid= --setgid= --map-user= --map-group= --map-users= --map-groups=
      --propagation= --setgroups= --monotonic= --boottime= --mount`),
    nsenter: wrapper('-t= -S= -G= -W= --target= --setuid= --setgid= --wdns= --wd'),
    setpriv:
      wrapper(`--reuid= --regid= --ruid= --rgid= --euid= --egid= --groups= --inh-caps= --ambient-caps= --bounding-set=
      --securebits= --pdeathsig= --selinux-label= --apparmor-profile=`),
    'systemd-run systemd-inhibit': wrapper(
      '-u= -p= -E= -M= --unit= --property= --setenv= --uid= --gid= --on-active= --on-calendar= --what= --why= --who=',
    ),
    'xvfb-run': wrapper('-e= -f= -n= -p= -s= -w= --error-file= --auth-file= --server-num= --server-args= --wait='),
    'mpirun mpiexec': wrapper('-n= -np= -c= -H= -x= --np= --host= --hostfile='),
    'time gtime': reportingWrapper('-f= --format=', '-a --append'),
    'strace ltrace dtruss valgrind': reportingWrapper(
      `-a= -b= -e= -E= -I= -O= -p= -P= -s= -S= -u= -U= -X= --attach= --columns= --env= --fault= --inject= --signal=
      --status= --string-limit= --trace= --trace-path= --user=`,
      '-A',
    ),
    // These have many options and subcommands of their own, and the command comes after a mark.
    'bwrap proot gdb lldb watchexec start-stop-daemon retry': (context, words) => {
      const start = words.findIndex(({ text }) => text === '--' || text === '--args');
      return start < 0 ? runUnlisted(context, words) : context.spawn(words.slice(start + 1));
    },
    entr: program({
      options: { script: '-s' },
      stopAtOperand: true,
      run: (context, args) => (args.has('script') ? runInShell(context, args.operands) : context.spawn(args.operands)),
    }),
    chroot: program({
      options: { valued: '-u= -g= -G= --userspec= --groups=' },
      stopAtOperand: true,
      run(context, { operands: [root, ...command] }) {
        return inFolders(context, root ? [root] : []).spawn(command.length > 0 ? command : [SHELL]);
      },
    }),
    flock: program({
      options: { valued: '-w= -E= --wait= --timeout= --conflict-exit-code=' },
      stopAtOperand: true,
      run(context, { operands: [lock, ...command] }) {
        if (lock && command.length > 0) context.files.create(lock, 'file');
        const isScript = /^(-c|--command)$/.test(command[0]?.text ?? '');
        return isScript ? runInShell(context, command.slice(1)) : context.spawn(command);
      },
    }),
    'watch viddy': program({
      options: { valued: '-n= -q= --interval= --equexit= -d=?', direct: '-x --exec' },
      stopAtOperand: true,
      run: (context, args) => (args.has('direct') ? context.spawn(args.operands) : runInShell(context, args.operands)),
    }),
    script: program({
      options: {
        command: '-c= --command=',
        append: '-a --append',
        valued: '-E= -m= -o= -t=? -T= --echo= --log-timing=',
        log: '-O= -B= --log-out= --log-io=',
      },
      run(context, args) {
        // BSD's takes the command after the file.
        const [log, first] = args.operands;
        const command = first ? args.words.slice(args.words.indexOf(first)) : [SHELL];
        const output =
          first || !args.has('command') ? context.spawn(command) : runInShell(context, args.values('command'));
        const name = args.value('log') ?? log ?? literal('typescript');
        context.files[args.has('append') ? 'append' : 'write'](name, derived(output));
        return output;
      },
    }),
    hyperfine: program({
      options: {
        valued:
          '-w= -m= -M= -r= -n= -S= -D= -u= -L== --warmup= --runs= --min-runs= --max-runs= --command-name= --export-json=',
        step: '-p= -s= -c= --prepare= --setup= --cleanup= --conclude=',
      },
      run: (context, args) =>
        derived(concat([...args.values('step'), ...args.operands].map((script) => runInShell(context, [script])))),
    }),
  },
};
