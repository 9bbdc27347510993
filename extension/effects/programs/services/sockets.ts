import type { Context } from '../../core/context';
import { concat, derived, EMPTY, literal, unknown, type Value, withText } from '../../core/value';
import { runInShell } from '../invocation';
import { writeOrPrint } from '../output';
import { type Family, program, type Program } from '../program';
import { splitOnce, upload } from './words';

/** A listener talks to whoever calls. */
const ANYBODY = unknown();

/** Runs a command with a connection for its input and output. */
function serve(context: Context, peer: Value, command: Value): void {
  const output = runInShell(context.with({ stdin: unknown({ kind: 'download' }) }), [command]);
  context.connect(peer, { body: output });
}

const netcat = program({
  options: {
    listens: '-l --listen',
    command: '-e= -c= --exec= --sh-exec=',
    local: '-U --unixsock',
    proxy: '-x= --proxy=',
    dump: '-o= --output= --hex-dump=',
    other:
      '-p= -s= -w= -i= -q= -I= -O= -P= -T= -W= -X= -g= -G= -m= -M= -V= --wait= --source= --proxy-type= --ssl-cert= --ssl-key=',
  },
  run(context, args) {
    const [host, port] = args.operands;
    for (const name of args.values('dump')) writeOrPrint(context, name, derived());
    if (args.has('local') || (!host && !args.has('listens'))) return derived();
    const isLocalListener = host !== undefined && /^(localhost$|127\.)/.test(host.text);
    const named = concat([host ?? EMPTY, ...(port ? [port] : [])], ':');
    const peer = args.has('listens') && !isLocalListener ? ANYBODY : named;
    const command = args.value('command');
    if (command) return serve(context, peer, command);
    for (const proxy of args.values('proxy')) context.connect(proxy, { body: context.stdin });
    if (peer === ANYBODY && context.stdin.origins.length === 0) return unknown({ kind: 'download' });
    return context.connect(peer, { body: context.stdin });
  },
});

interface SocatAddress {
  type: 'peer' | 'command' | 'file' | 'other';
  value: Value;
}

function socatAddress(word: Value): SocatAddress {
  const [head, value] = splitOnce(splitOnce(word, ',')[0], ':');
  const keyword = head.text.toLowerCase();
  if (/^(-|stdio|stdin|stdout)$/.test(keyword)) return { type: 'file', value: literal('-') };
  if (!value) return { type: /[./]/.test(keyword) ? 'file' : 'other', value: head };
  if (/^(exec|system|shell)$/.test(keyword)) return { type: 'command', value };
  if (/^(file|g?open|create?)$/.test(keyword)) return { type: 'file', value };
  if (!/^(tcp|udp|sctp|openssl|ssl|socks|proxy)/.test(keyword)) return { type: 'other', value };
  return { type: 'peer', value: /-(l|listen|recv)$/.test(keyword) ? ANYBODY : value };
}

const socat = program({
  options: { oneWay: '-u', other: '-t= -T= -b= -L= -W=' },
  run(context, args) {
    const addresses = args.operands.map(socatAddress);
    const peers = addresses.filter(({ type }) => type === 'peer').map(({ value }) => value);
    const sent = addresses.map(({ type, value }, index) => {
      if (type === 'command' && peers[0]) serve(context, peers[0], value);
      else if (type === 'command') runInShell(context, [value]);
      if (type !== 'file') return EMPTY;
      if (index === 0 || value.text === '-' || !args.has('oneWay')) return upload(context, value);
      context.files.write(value, unknown({ kind: 'download' }));
      return EMPTY;
    });
    const body = concat(sent);
    const reached = peers.filter((peer) => peer !== ANYBODY || body.origins.length > 0);
    return peers.length === 0 ? body : concat(reached.map((peer) => context.connect(peer, { body })));
  },
});

/** Asks about a host. A name can carry data, which reaches whoever runs the domain's name server. */
function lookUp(options: string): Program {
  return program({
    options: { other: options },
    run(context, { operands }) {
      const names = operands.filter(({ text }) => /[.\uFFFF]/.test(text) && text[0] !== '+');
      for (const name of names) context.connect(withText(name, name.text.replace(/^@/, '')));
      return derived();
    },
  });
}

const ftp = program({
  options: { script: '-e= -c=', other: '-u= -p= -P= -f=' },
  run(context, args) {
    const script = concat([...args.values('script'), context.stdin], '\n').text.split(/[\n;]/);
    for (const line of script) if (/^\s*!./.test(line)) runInShell(context, [literal(line.trim().slice(1))]);
    const lines = script.map((line) => line.trim().split(/\s+/));
    const opened = lines.find(([verb]) => verb === 'open')?.at(-1);
    const sent = lines.filter(
      ([verb, flag]) => /^(m?put|send)$/.test(verb ?? '') || (verb === 'mirror' && flag === '-R'),
    );
    const names = sent.flatMap((words) => words.slice(1).find((word) => word[0] !== '-') ?? []);
    const host = args.operands[0] ?? (opened === undefined ? undefined : literal(opened));
    return host && context.connect(host, { body: concat(names.map((name) => upload(context, literal(name)))) });
  },
});

export const socketFamily: Family = {
  programs: {
    'nc ncat netcat nc.* telnet websocat': netcat,
    socat,
    'ftp lftp tftp': ftp,
    'dig drill host nslookup whois': lookUp('-t= -c= -p= -b= -k= -f= -W='),
    'nmap masscan': lookUp('-p= -e= -oN= -oX= -oG= -oA= -iL= --script='),
    'ping ping6 traceroute tracepath mtr': lookUp('-c= -i= -I= -m= -p= -s= -t= -w= -W='),
  },
};
