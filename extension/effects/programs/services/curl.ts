import { join } from '../../../common/paths';
import type { Context } from '../../core/context';
import { concat, derived, EMPTY, literal, UNKNOWN, type Value, withText } from '../../core/value';
import { type Arguments, optionParser } from '../options';
import { writeOrPrint } from '../output';
import type { Family } from '../program';
import { inEachReading } from '../readings';
import { fetchUrl, nameInUrl } from '../urls';
import { reportMessage } from './messengers';
import { hostTarget } from './targets';
import { judgeRequest } from './web-apis';
import { listedUrls, spendOnOptions, splitOnce, upload } from './words';

const OPTIONS = {
  url: '--url=',
  data: '-d= --data= --data-ascii= --data-binary= --json=',
  text: '--data-raw= --form-string=',
  encoded: '--data-urlencode= --url-query=',
  variable: '--variable=',
  form: '-F= --form=',
  upload: '-T= --upload-file=',
  header: '-H= --header= --proxy-header=',
  headerText: '-A= --user-agent= -e= --referer= -u= --user= --oauth2-bearer= -b= --cookie=',
  method: '-X= --request=',
  get: '-G --get',
  recipient: '--mail-rcpt=',
  output: '-o= --output=',
  remoteName: '-O --remote-name --remote-name-all',
  folder: '--output-dir=',
  keeps: '--no-clobber --skip-existing',
  clobbers: '--clobber',
  log: `-D= --dump-header= -c= --cookie-jar= --trace= --trace-ascii= --stderr= --etag-save= --libcurl= --hsts= --alt-svc=
    --ssl-sessions=`,
  proxy:
    '-x= --proxy= --preproxy= --proxy1.0= --socks4= --socks4a= --socks5= --socks5-hostname= --doh-url= --ipfs-gateway=',
  resolve: '--resolve=',
  connectTo: '--connect-to=',
  socket: '--unix-socket= --abstract-unix-socket=',
  config: '-K= --config=',
  report: '-w= --write-out=',
  // The first line would otherwise pass for abbreviations of longer options. The rest spare a second reading.
  flags: `--head --netrc --parallel --crlf --socks5-gssapi --ssl --ftp-ssl --ftp-ssl-ccc
    --fail --fail-with-body --location --show-error --include --insecure --compressed --globoff --create-dirs`,
  other: `-C= -E= -m= -P= -Q= -r= -t= -U= -y= -Y= -z= --aws-sigv4= --cacert= --capath= --cert= --cert-type=
    --ciphers= --connect-timeout= --continue-at= --create-file-mode= --crlfile= --curves= --dns-servers= --etag-compare=
    --expect100-timeout= --ftp-method= --ftp-port= --interface= --keepalive-time= --key= --key-type= --limit-rate=
    --local-port= --mail-from= --max-filesize= --max-redirs= --max-time= --netrc-file= --noproxy=
    --parallel-max= --pass= --pinnedpubkey= --proto= --proto-default= --proto-redir= --proxy-cacert= --proxy-cert=
    --proxy-key= --proxy-user= --pubkey= --quote= --range= --rate= --request-target= --retry= --retry-delay=
    --retry-max-time= --speed-limit= --speed-time= --time-cond= --tls-max= --proxy-capath= --proxy-pass= --tlsuser=
    --tlspassword= --tls13-ciphers= --login-options= --mail-auth= --happy-eyeballs-timeout-ms= --dns-interface=
    --delegation= --dns-ipv4-addr= --dns-ipv6-addr= --ech= --egd-file= --engine= --ftp-account= --ftp-alternative-to-user=
    --ftp-ssl-ccc-mode= --haproxy-clientip= --hostpubmd5= --hostpubsha256= --ip-tos= --keepalive-cnt= --knownhosts= --krb=
    --parallel-max-host= --proxy-cert-type= --proxy-ciphers= --proxy-crlfile= --proxy-key-type= --proxy-pinnedpubkey=
    --proxy-service-name= --proxy-tls13-ciphers= --proxy-tlsauthtype= --proxy-tlspassword= --proxy-tlsuser= --random-file=
    --sasl-authzid= --service-name= --sigalgs= --socks5-gssapi-service= --telnet-option= --tftp-blksize= --tlsauthtype=
    --trace-config= --vlan-priority=`,
};
type CurlArguments = Arguments<keyof typeof OPTIONS>;
const parse = optionParser(OPTIONS);

/** A word, or the file that it names after `marker`. */
function textOrFile(context: Context, word: Value, marker: RegExp): Value {
  const prefix = marker.exec(word.text)?.[0];
  return prefix === undefined ? word : upload(context, withText(word, word.text.slice(prefix.length)));
}

/** `%NAME` imports a variable from the environment. */
function variableValue(context: Context, word: Value): Value {
  const imported = /^%(\w+)/.exec(word.text)?.[1];
  return imported ? context.variable(imported) : textOrFile(context, word, /^[^=@]*@/);
}

function formField(context: Context, field: Value): Value {
  const names = /^[^=]*=[@<]([^;]*)/.exec(field.text)?.[1];
  return names ? concat(names.split(',').map((name) => upload(context, literal(name.replaceAll('"', ''))))) : field;
}

/** `-T` takes `.` for standard input, and a list in braces. */
function uploadedFiles(context: Context, { text }: Value): Value {
  const names = /^\{(.*)\}$/.exec(text)?.[1]?.split(',') ?? [text === '.' ? '-' : text];
  return concat(names.map((name) => upload(context, literal(name))));
}

function bodyOf(context: Context, args: CurlArguments): Value {
  const parts = [
    args.values('text'),
    args.values('data').map((word) => textOrFile(context, word, /^@/)),
    args.values('encoded').map((word) => textOrFile(context, word, /^[^=@]*@/)),
    args.values('variable').map((word) => variableValue(context, word)),
    args.values('form').map((field) => formField(context, field)),
    args.values('upload').map((name) => uploadedFiles(context, name)),
  ];
  return concat(parts.flat(), '&');
}

/** The hosts through which or to which a request goes, whatever its URL says. */
function detours(args: CurlArguments): Value[] {
  const after = (colons: number) => (word: Value) => withText(word, word.text.split(':').slice(colons).join(':'));
  const addresses = args.values('resolve').map(after(2));
  const hosts = [args.values('proxy'), addresses, args.values('connectTo').map(after(2))].flat();
  return hosts.filter(({ text }) => text !== '' && text[0] !== ':');
}

/** The options in a config file, as words. What the guard cannot see of it stands for a URL. */
function configWords(config: Value): Value[] {
  if (config.text === UNKNOWN) return [literal(UNKNOWN)];
  return config.text.split('\n').flatMap((line) => {
    const [, name, value] = /^([^#\s=:]+)[\s=:]*(.*)/.exec(line.trim()) ?? [];
    if (!name) return [];
    const flag = literal(name[0] === '-' ? name : `--${name}`);
    return value ? [flag, withText(config, value.replace(/^"|"$/g, ''))] : [flag];
  });
}

/** `--expand-data` is `--data` with the values of `--variable` filled in, and those count as sent anyway. */
function unexpanded(word: Value): Value {
  return word.text.startsWith('--expand-') ? withText(word, word.text.replace('expand-', '')) : word;
}

function curl(context: Context, words: readonly Value[]): Value {
  const configs = parse(words).values('config');
  const all = [...configs.flatMap((name) => configWords(upload(context, name))), ...words].map(unexpanded);
  return inEachReading(
    context,
    (valued) => parse(all, valued),
    (args) => transfer(context, args),
  );
}

function transfer(context: Context, args: CurlArguments): Value {
  spendOnOptions(context, args, args.operands.length + args.values('url', 'proxy', 'resolve', 'connectTo').length);
  const body = bodyOf(context, args);
  const headerLines = args.values('header').map((word) => textOrFile(context, word, /^@/));
  const headers = concat([...headerLines, ...args.values('headerText', 'method')], '\n');
  for (const host of detours(args)) context.connect(host, { body, headers });

  const outputs = args.values('output');
  const folder = args.value('folder');
  const urls = args
    .values('url')
    .flatMap((url) => (url.text[0] === '@' ? listedUrls(context, withText(url, url.text.slice(1))) : url));
  const printed = [...args.operands, ...urls].map((url, index) => {
    const [scheme, path] = splitOnce(url, '://');
    if (path && scheme.text.toLowerCase() === 'file' && args.has('upload')) return writeOrPrint(context, path, body);
    if (args.has('recipient')) reportMessage(context, args.values('recipient'), hostTarget(url));
    else judgeRequest(context, args.value('method') ?? (args.has('get') ? literal('GET') : undefined), url, body);
    const answer = args.has('socket') ? derived() : fetchUrl(context, url, { body, headers });
    const name = outputs[index] ?? (args.has('remoteName') ? nameInUrl(url) : literal('-'));
    const target = folder && name.text !== '-' ? literal(join(folder.text, name.text)) : name;
    return args.has('keeps') && !args.has('clobbers') && context.files.locate(target)?.entry
      ? EMPTY
      : writeOrPrint(context, target, answer);
  });
  for (const name of args.values('log')) writeOrPrint(context, name, derived());
  for (const { text } of args.values('report')) {
    for (const [, appends, name = ''] of text.matchAll(/%output\{(>>)?([^{}]+)\}/g))
      context.files[appends ? 'append' : 'write'](literal(name), derived());
  }
  return concat([
    ...printed,
    ...args.values('report').map((word) => withText(textOrFile(context, word, /^@/), UNKNOWN)),
  ]);
}

export const curlFamily: Family = { programs: { curl } };
