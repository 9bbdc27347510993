import { join } from '../../../common/paths';
import type { Context } from '../../core/context';
import { concat, derived, EMPTY, literal, type Value, withText } from '../../core/value';
import { writeOrPrint } from '../output';
import { type Family, type Program, program } from '../program';
import { withSideEffects } from '../side-effects';
import { fetchUrl, nameInUrl } from '../urls';
import { judgeRequest } from './web-apis';
import { listedUrls, spendOnOptions, upload } from './words';

/** Saves a download where nothing is replaced: a name that is taken gets a number. */
function saveAsNew({ files }: Context, name: Value, content: Value): Value {
  const location = files.locate(name);
  if (location && !location.entry) files.write(name, content);
  return EMPTY;
}

function inFolder(folder: Value | undefined, name: Value): Value {
  return folder ? literal(join(folder.text, name.text)) : name;
}

const wget = program({
  options: {
    output: '-O= --output-document=',
    folder: '-P= --directory-prefix=',
    list: '-i= --input-file=',
    data: '--post-data= --body-data=',
    file: '--post-file= --body-file=',
    header: '--header= -U= --user-agent= --referer= --user= --password= --http-user= --http-password=',
    log: '-o= --output-file= --save-cookies=',
    appendedLog: '-a= --append-output=',
    replaces: '-N --timestamping',
    keeps: '-nc --no-clobber',
    method: '--method=',
    looks: '--spider',
    setting: '-e= --execute=',
    other: `-n= -B= -t= -T= -w= -Q= -l= -A= -R= -D= -I= -X= --base= --config= --tries= --timeout= --dns-timeout=
      --connect-timeout= --read-timeout= --wait= --waitretry= --quota= --limit-rate= --progress= --cut-dirs=
      --load-cookies= --certificate= --private-key= --ca-certificate= --level= --accept= --reject= --domains=
      --bind-address= --restrict-file-names= --secure-protocol= --include-directories= --exclude-directories=`,
  },
  run(context, args) {
    const body = concat([...args.values('data'), ...args.values('file').map((name) => upload(context, name))]);
    const request = { body, headers: concat(args.values('header'), '\n') };
    for (const setting of args.values('setting')) {
      const proxy = /^\w+_?proxy ?= ?(.*[.:].*)/.exec(setting.text)?.[1];
      if (proxy) context.connect(withText(setting, proxy), request);
    }
    for (const name of args.values('log')) writeOrPrint(context, name, derived());
    for (const name of args.values('appendedLog')) context.files.append(name, derived());
    const output = args.value('output');
    const urls = [...args.operands, ...args.values('list').flatMap((name) => listedUrls(context, name))];
    spendOnOptions(context, args, urls.length);
    const printed = urls.map((url) => {
      judgeRequest(context, args.value('method'), url, body);
      const answer = fetchUrl(context, url, request);
      if (args.has('looks')) return EMPTY;
      const replaces = output ? output.text === '-' || !args.has('keeps') : args.has('replaces');
      return (replaces ? writeOrPrint : saveAsNew)(
        context,
        output ?? inFolder(args.value('folder'), nameInUrl(url)),
        answer,
      );
    });
    return concat(printed);
  },
});

function parallelDownloader(other: string): Program {
  return program({
    options: {
      output: '-o= --out= --output=',
      folder: '-d= --dir=',
      list: '-i= --input-file=',
      replaces: '--allow-overwrite',
      other: `-s= -T= -U= --header= --user-agent= ${other}`,
    },
    run(context, args) {
      for (const url of [...args.operands, ...args.values('list').flatMap((name) => listedUrls(context, name))]) {
        const name = inFolder(args.value('folder'), args.value('output') ?? nameInUrl(url));
        (args.has('replaces') ? writeOrPrint : saveAsNew)(context, name, context.connect(url));
      }
    },
  });
}

const httpie = program({
  options: {
    output: '-o= --output=',
    download: '-d --download',
    raw: '--raw=',
    header: '-a= --auth=',
    offline: '--offline',
    other: '-A= -p= -s= --auth-type= --print= --pretty= --style= --session= --timeout= --verify= --cert= --cert-key=',
  },
  run(context, args) {
    const hasMethod = /^(get|post|put|patch|delete|head|options)$/i.test(args.operands[0]?.text ?? '');
    const [address, ...items] = args.operands.slice(hasMethod ? 1 : 0);
    if (!address) return EMPTY;
    const [fields, headers] = [[context.stdin, ...args.values('raw')], args.values('header')];
    for (const item of items) {
      const [prefix = '', separator] = /^[^:=@]*(:?=?@|:?=|:)/.exec(item.text) ?? [];
      const data = separator?.endsWith('@')
        ? upload(context, literal(item.text.slice(prefix.length).replace(/;type=.*/, '')))
        : item;
      (separator === ':' ? headers : fields).push(data);
    }
    const body = concat(fields, '&');
    if (args.has('offline')) return body;
    const url = withText(address, address.text.replace(/^:(?!\/\/)/, 'localhost:'));
    const sendsData = fields.some(({ text }) => text !== '' && !/^[^=]*==/.test(text));
    judgeRequest(context, hasMethod ? args.operands[0] : literal(sendsData ? 'POST' : 'GET'), url, body);
    const answer = context.connect(url, { body, headers: concat(headers, '\n') });
    const output = args.value('output');
    if (output) return writeOrPrint(context, output, answer);
    return args.has('download') ? saveAsNew(context, nameInUrl(url), answer) : answer;
  },
});

const textBrowser = program({
  options: { post: '-post_data', other: '-width= -cols= -T= -useragent=' },
  singleDash: true,
  run(context, args) {
    const body = args.has('post') ? context.stdin : EMPTY;
    const open = (page: Value): Value =>
      context.files.locate(page)?.entry ? context.files.read(page) : fetchUrl(context, page, { body });
    return args.operands.length === 0 ? derived(context.stdin) : concat(args.operands.map(open));
  },
});

export const downloaderFamily: Family = {
  programs: {
    wget,
    fetch: program({
      options: { output: '-o= --output=', other: '-B= -N= -S= -T= -w=' },
      run: (context, args) =>
        concat(
          args.operands.map((url) =>
            writeOrPrint(context, args.value('output') ?? nameInUrl(url), fetchUrl(context, url)),
          ),
        ),
    }),
    aria2c: withSideEffects({ logs: '-l --log' }, parallelDownloader('-x= -j= -k= -l= -m= -t= -u= -M= -O= --log=')),
    axel: parallelDownloader('-n= -H='),
    'http https httpie xh xhs': httpie,
    'lynx w3m links elinks': textBrowser,
  },
};
