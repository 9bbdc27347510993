import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { concat, derived, EMPTY, literal, unknown, type Value, withText } from '../../core/value';
import { below, HERE } from '../local/streams';
import { writeOrPrint } from '../output';
import { type Family, program, type Program } from '../program';
import { buildInto } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { copyAcross } from './containers';
import { judgeForgeRequest } from './forge-changes';
import { gitHazards } from './git/hazards';
import { runsOnServer } from './remote';
import { alsoReports, on, subcommands, withFlag } from './subcommands';
import { likelyOperands, named } from './targets';
import { isDeletingMutation } from './web-apis';
import { splitOnce, upload } from './words';

const forgeDelete: Hazard = {
  id: 'forge-delete',
  class: 'irreversible',
  summary: { en: 'Deletes a repository or part of one from its hosting site', zh: '从托管站点删除仓库或其中的内容' },
  doing: 'deleting from the hosting site',
  example: 'gh repo delete team/app --yes',
};

const DOWNLOAD = unknown({ kind: 'download' });
const TEXT_OPTIONS = {
  textFile: '-F= --body-file= --notes-file= --env-file=',
  other: `-t= --title= -b= --body= -d=? --desc= --description= --notes= --message= -R= --repo= --filename= --target=
    --name= -B= -H= --base= --head= --label= --assignee= --reviewer=`,
};

/** Titles, bodies and comments are text, also when they are kept in a file. */
const postsText = program({
  options: TEXT_OPTIONS,
  exactNames: true,
  run: (context, args) => derived(concat(args.values('textFile').map((name) => upload(context, name)))),
});

/** Sends the files among the operands, which may have a label after `#`. */
function publishes(host: string, ownOptions: string, pick: (operands: Value[]) => Value[], added = ''): Program {
  return program({
    options: { ...TEXT_OPTIONS, ownOptions, added },
    exactNames: true,
    run(context, args) {
      const names = [...pick(args.operands), ...args.values('added')].map((name) => splitOnce(name, '#')[0]);
      if (names.length > 0) context.connect(literal(host), { body: concat(names.map((it) => upload(context, it))) });
      return postsText(context, args.words);
    },
  });
}

/** A text on the project's own site is no upload, as a push is none. Only a secret in it counts. */
function secretsPosted({ stdin }: Context, words: readonly Value[]): Value {
  if (/^(secret|auth)$/.test(words[0]?.text ?? '')) return EMPTY;
  const posted = words.filter(({ text }) => !/^authorization:/i.test(text));
  const { text, origins } = concat([...posted, withText(stdin, '')], ' ');
  return { text, origins: origins.filter(({ kind }) => kind === 'environment') };
}

/** A release's assets are plain files, so nothing in a subfolder is replaced. */
function mayReplaceFiles(context: Context, pattern: Value): void {
  const names = context.files.glob(pattern.text)?.map(literal) ?? [pattern];
  for (const name of names) if (!context.files.isFolder(name)) context.mayOverwrite(name);
}

/** GitLab's program unpacks a job's artifacts over what is in the folder. */
const unpackArtifacts = program({
  options: { folder: '-p= --path=', help: '-h --help', other: '-R= --repo= -l --list-paths' },
  exactNames: true,
  run(context, args) {
    if (!args.has('help')) context.mayOverwrite(args.value('folder') ?? HERE);
  },
});

/** Without `--clobber`, it stops at a file that exists. */
const downloadAssets = program({
  options: {
    output: '-O= --output=',
    folder: '-D= --dir=',
    pattern: '-p= --pattern=',
    archive: '-A= --archive=',
    clobber: '--clobber',
    other: '-n= --name=',
  },
  exactNames: true,
  run(context, args) {
    buildInto(context, args.values('folder'));
    const output = args.value('output');
    if (args.has('clobber') && !output) {
      const everything = args.has('archive') ? `*.${args.value('archive')?.text}` : '*';
      const patterns = args.has('pattern') ? args.values('pattern').map(({ text }) => text) : [everything];
      for (const pattern of patterns) mayReplaceFiles(context, below(args.value('folder') ?? HERE, pattern));
    }
    return output && writeOrPrint(context, output, DOWNLOAD);
  },
});

function fieldData(context: Context, field: Value): Value {
  const [, name] = splitOnce(field, '=@');
  return name ? upload(context, name) : EMPTY;
}

function api(host: string): Program {
  return program({
    options: {
      method: '-X= --method=',
      field: '-F= --field=',
      input: '--input=',
      text: '-f= --raw-field=',
      other: '-H= -q= -t= -p= --header= --jq= --template= --hostname= --cache=',
    },
    exactNames: true,
    run(context, args) {
      const method = args.value('method')?.text.toUpperCase() ?? (args.has('field', 'text', 'input') ? 'POST' : 'GET');
      const [path = EMPTY] = args.operands;
      if (method === 'DELETE' || args.words.some(isDeletingMutation)) {
        context.aimedAt(() => named('resource', path)).hazard(forgeDelete);
      } else if (method !== 'GET') {
        judgeForgeRequest(context, path.text, concat([...args.values('field', 'text'), context.stdin], ' ').text);
      }
      const fields = args.values('field').map((field) => fieldData(context, field));
      const body = concat([...fields, ...args.values('input').map((name) => upload(context, name))]);
      return body.origins.length > 0 ? context.connect(literal(host), { body }) : DOWNLOAD;
    },
  });
}

const pullRequestDiff: Program = (context, words) => {
  const { cwd: folder } = context;
  const output = postsText(context, words);
  if (folder === undefined || words.some(({ text }) => /^(?:--name-only|-w|--web)$/.test(text))) return output;
  return concat([output, unknown({ kind: 'patch', folder, operands: [], commits: 'all', isProposed: true })]);
};

function forge(hosts: Record<'site' | 'api' | 'assets' | 'snippets', string>): Program {
  const run = subcommands(
    {
      api: api(hosts.api),
      'repo|project|release|issue|gist|snippet|secret|variable|codespace|cs|label|run|ci|mr|milestone|schedule|runner|securefile|*-key delete|delete-asset|*-delete|remove':
        on({ repository: '-R --repo', resource: '*' }, forgeDelete),
      'opentofu|terraform|tf state delete': on({ repository: '-R --repo', resource: '*' }, forgeDelete),
      'repo deploy-key delete': on({ repository: '-R --repo', resource: '*' }, forgeDelete),
      'repo sync': on({ repository: '1', branch: '-b --branch' }, withFlag('--force', gitHazards.forcePush)),
      'pr|mr checkout|co': withFlag('-f --force', gitHazards.discardBranch),
      co: withFlag('-f --force', gitHazards.discardBranch),
      'codespace|cs ssh': runsOnServer(''),
      'codespace|cs cp': copyAcross,
      'repo clone': (context, words) =>
        context.spawn([literal('git'), literal('clone'), ...likelyOperands(words).slice(0, 2)]),
      'gist|snippet create|new': publishes(hosts.snippets, '-d= -f=', (names) =>
        names.length > 0 ? names : [literal('-')],
      ),
      'gist edit': publishes(hosts.snippets, '-d= -f= -r= --remove=', (operands) => operands.slice(1), '-a= --add='),
      'release create|new|upload': publishes(
        hosts.assets,
        '-n= --notes-start-tag= --discussion-category=',
        (operands) => operands.slice(1),
      ),
      'pr|mr diff': pullRequestDiff,
      'release|run download': downloadAssets,
      'job|ci artifact': unpackArtifacts,
      'secret|variable set': runUnlisted,
    },
    { settings: '-R --repo', otherwise: postsText },
  );
  return (context, words) => {
    const staysHere = /^(-|$|(help|version|completion|config|alias)$)/.test(words[0]?.text ?? '');
    const host = context.state.variables('GH_HOST') ?? literal(words[0]?.text === 'api' ? hosts.api : hosts.site);
    if (!staysHere) context.connect(host, { body: secretsPosted(context, words) });
    return run(context, words);
  };
}

export const forgeFamily: Family = {
  hazards: { forgeDelete },
  // Its other commands are git's.
  alongside: {
    hub: alsoReports({
      delete: on({ repository: '1' }, forgeDelete),
      'release delete': on({ resource: '*' }, forgeDelete),
      api: api('api.github.com'),
      'gist create': publishes('gist.github.com', '', (names) => names),
    }),
  },
  programs: {
    gh: forge({ site: 'github.com', api: 'api.github.com', assets: 'uploads.github.com', snippets: 'gist.github.com' }),
    glab: forge({ site: 'gitlab.com', api: 'gitlab.com', assets: 'gitlab.com', snippets: 'gitlab.com' }),
  },
};
