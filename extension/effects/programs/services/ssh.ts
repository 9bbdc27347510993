import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { addressOf, isLoopback } from '../../core/network';
import { isBareSecret } from '../../core/secret-flow';
import { joinTargets } from '../../core/target';
import { concat, derived, EMPTY, literal, unknown, type Value, withText } from '../../core/value';
import { runInShell } from '../invocation';
import { type Arguments, optionParser } from '../options';
import { type Family, program, type Program } from '../program';
import { inEachReading } from '../readings';
import { isRemoteName } from '../urls';
import { productionHazards } from './production-hazards';
import { remoteHazards, runRemotely } from './remote';
import { fetchedFile } from './remote-output';
import { subcommands } from './subcommands';
import { hostTarget, named, REMOTE } from './targets';
import { splitOnce } from './words';

const ROUTE = { setting: '-o=', jump: '-J=' };

/** Follows the options that run a local command or lead through another host. */
function followRoute<Name extends string>(
  context: Context,
  args: Arguments<Name | keyof typeof ROUTE>,
  body: Value,
): void {
  const hops = args.values('jump').flatMap((list) => list.text.split(',').map(literal));
  for (const setting of args.values('setting')) {
    const [prefix = '', key = ''] = /^(\w+)[ =]+/.exec(setting.text) ?? [];
    const value = withText(setting, setting.text.slice(prefix.length));
    if (/^(proxy|local|knownhosts)command$/i.test(key))
      runInShell(context, [withText(value, value.text.replaceAll('%h', 'localhost'))]);
    if (/^(hostname|proxyjump)$/i.test(key)) hops.push(value);
  }
  for (const hop of hops) context.connect(hop, { body });
}

const SSH = {
  ...ROUTE,
  noShell: '-N -G -W=',
  log: '-E=',
  client: '',
  flags: '-A -a -C -f -g -K -k -M -n -q -s -T -t -V -v -X -x -Y -y',
  other: '-B= -b= -c= -D= -e= -F= -I= -i= -L= -l= -m= -O= -P= -p= -Q= -R= -S= -w=',
};
type SshArguments = Arguments<keyof typeof SSH>;

/** `[OPTIONS] DESTINATION [OPTIONS] [COMMAND…]` */
function remoteShell(options: typeof SSH): Program {
  const parse = optionParser(options, { stopAtOperand: true });
  return program({
    options,
    stopAtOperand: true,
    run(context, before) {
      const [destination, ...rest] = before.operands;
      if (!destination) return derived();
      return inEachReading(
        context,
        (valued) => parse(rest, valued),
        (after) => logIn(context, destination, before, after),
      );
    },
  });
}

function logIn(context: Context, destination: Value, before: SshArguments, after: SshArguments): Value {
  const values = (name: keyof typeof SSH): Value[] => [...before.values(name), ...after.values(name)];
  const preset = values('setting').flatMap((setting) => {
    const prefix = /^remotecommand[ =]+/i.exec(setting.text)?.[0];
    return prefix ? withText(setting, setting.text.slice(prefix.length)) : [];
  });
  const given = [...preset, ...after.operands];
  const body = concat([...given, context.stdin], ' ');
  for (const args of [before, after]) followRoute(context, args, body);
  for (const name of values('log')) context.files.append(name, derived());
  for (const client of values('client')) runInShell(context, [client]);
  const answer = context.connect(destination, { body });
  if (values('noShell').length > 0) return answer;
  const command = given.length > 0 ? given : [literal('sh')];
  if (isLoopback(addressOf(destination.text).host ?? '')) {
    return runInShell(context.inFolder(literal(context.trace.environment.home)), command);
  }
  const { origins } = runRemotely(onServer(context, destination), {}, (remote) => runInShell(remote, command));
  const secrets = origins.filter((it) => isBareSecret(it) || it.kind === 'remoteFile' || it.kind === 'environment');
  return { ...answer, origins: [...answer.origins, ...secrets] };
}

const ssh = remoteShell(SSH);

/** Runs one command on many machines. */
function parallelShell(hosts: string, other: string): Program {
  return program({
    options: { hosts, other },
    stopAtOperand: true,
    run: (context, args) =>
      runRemotely(
        context.aimedAt(() => joinTargets(named('host', ...args.values('hosts')), REMOTE)),
        {},
        (remote) => runInShell(remote, args.operands),
      ),
  });
}

/** The context for what is done on the machine in `[user@]host[:path]`. */
export function onServer(context: Context, address: Value): Context {
  return context.aimedAt(() => joinTargets(hostTarget(address), REMOTE));
}

/** Reports that files are put on another machine. Its temp folder is anybody's to use. */
export function reportUpload(context: Context, target: Value): void {
  if (!/:\/(var\/)?tmp(\/|$)/.test(target.text)) onServer(context, target).hazard(productionHazards.change);
}

/** Saves what `source` names on another machine. A name with a wildcard may be any file. */
export function receive(context: Context, source: Value, target: Value): void {
  const path = splitOnce(source, ':')[1]?.text ?? '';
  const content = concat([context.connect(source), withText(fetchedFile(context, path), '')]);
  if (/^\/dev\/(stdout|tty)$/.test(target.text)) return context.disclose(content, { keepsNames: true });
  const name = baseName(path);
  const destination = context.files.nameIn(target, literal(name));
  if (context.files.isFolder(destination) || /[*?]/.test(name)) context.files.record('edit', target);
  else context.files.write(destination, content);
}

const scp = program({
  options: { ...ROUTE, other: '-c= -D= -F= -i= -l= -P= -S= -X=' },
  run(context, args) {
    const { files } = context;
    const target = args.operands.at(-1) ?? EMPTY;
    const sources = args.operands.slice(0, -1);
    const sends = isRemoteName(target) || !files.locate(target);
    const body = concat(sends ? sources.filter((it) => !isRemoteName(it)).map((it) => files.pack(it)) : []);
    followRoute(context, args, body);
    if (sends) context.connect(target, { body });
    if (sends) reportUpload(context, target);
    for (const source of sends ? [] : sources) {
      if (isRemoteName(source)) receive(context, source, target);
      else files.copy(source, files.nameIn(target, source));
    }
  },
});

const sftp = program({
  options: { ...ROUTE, batch: '-b=', other: '-B= -c= -D= -F= -i= -l= -P= -R= -S= -s= -X=' },
  run(context, args) {
    const [host] = args.operands;
    if (!host) return EMPTY;
    const batch = args.value('batch');
    const script = batch && batch.text !== '-' ? context.files.script(batch) : context.stdin;
    const sent = (script?.text.split('\n') ?? []).flatMap((line) => {
      const [verb = '', name, local = '.'] = line.match(/(?<!\S)[^\s-]\S*/g) ?? [];
      if (verb[0] === '!') runInShell(context, [literal(line.trim().slice(1))]);
      if (name && /^(re|m)?get$/.test(verb)) receive(context, literal(`${host.text}:${name}`), literal(local));
      return name && /^(re|m)?put$/.test(verb) ? context.files.pack(literal(name)) : [];
    });
    const body = concat(sent);
    if (sent.length > 0) reportUpload(context, host);
    followRoute(context, args, body);
    return context.connect(host, { body });
  },
});

function contactsHosts(other: string): Program {
  return program({
    options: { other },
    run(context, args) {
      for (const host of args.operands) context.connect(host);
      return unknown();
    },
  });
}

export const sshFamily: Family = {
  hazards: remoteHazards,
  programs: {
    ssh,
    autossh: remoteShell({ ...SSH, other: `${SSH.other} -M=` }),
    mosh: remoteShell({
      ...SSH,
      setting: '',
      client: '--ssh= --client=',
      flags: '-a -n -o',
      other: '-p= --port= --server= --predict= --family= --bind-server=',
    }),
    tsh: subcommands({ ssh, scp }),
    'pssh parallel-ssh': parallelShell('-H= --host= -h= --hosts=', '-g= -l= -p= -t= -o= -e= -O= -x= -X='),
    'pdsh clush': parallelShell('-w= -g= --group=', '-f= -l= -t= -u= -o= -O= -R= -x= -X='),
    scp,
    sftp,
    'ssh-copy-id': contactsHosts('-i= -p= -o= -t= -F='),
    'ssh-keyscan': contactsHosts('-p= -t= -T= -f= -O='),
    sshpass: program({
      options: { other: '-p= -f= -d= -P=' },
      stopAtOperand: true,
      run: (context, args) => context.spawn(args.operands),
    }),
    'ssh-agent': program({
      options: { other: '-a= -E= -P= -t= -O=' },
      stopAtOperand: true,
      run: (context, args) => context.spawn(args.operands),
    }),
  },
};
