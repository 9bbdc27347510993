import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { joinTargets, NO_TARGET, type Target } from '../../core/target';
import { literal } from '../../core/value';
import type { Family, Program } from '../program';
import { productionHazards } from './production-hazards';
import { alsoReports, type Conditional, inert, on, withFlag, withoutFlag, withWord } from './subcommands';
import { likelyOperands, named, optionValues, REMOTE, targetFrom } from './targets';
import { judgeOutwardName } from './task-names';

const { change, changeRepository, deploy, makePublic, merge, publishRelease, pushShared } = productionHazards;

/** The repository in a path of GitHub's, Gitea's, GitLab's or Bitbucket's API, and what follows it. */
const REPOSITORY_PATH =
  /(?:^|\/)(?:(?:repos|repositories)\/([^/]+\/[^/?]+)|(?<=^|^\/|\/v4\/)projects\/([^/?]+))\/?([^?]*)/;
const PULL_REQUEST = /^(?:pulls|merge_requests|pullrequests)\/([^/]+)\/merge$/;
const SETTINGS =
  /^(branches\/.+\/(protection|rename)|(rulesets|protected_\w+|branch_protections|branch-restrictions|collaborators|members|hooks|keys|deploy_keys|transfer|environments|approval_rules|push_rule|archive|share|variables|actions\/(permissions|secrets|variables))(\/|$))/;
const MUTATIONS: [RegExp, Hazard][] = [
  [/\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeBranch|mergeRequestAccept) ?\(/, merge],
  [/\b(\w{6}(BranchProtectionRule|RepositoryRuleset)|(update|archive)Repository) ?\(/, changeRepository],
];

/** A field's value in a JSON body, a form or `gh api -f name=value`. */
function field(body: string, name: string): string | undefined {
  return new RegExp(`\\b${name}\\\\?"? ?[:=] ?\\\\?"?([^\\s"&,}\\\\]+)`).exec(body)?.[1];
}

function changeAt(path: string, body: string): [Hazard, Target?] | undefined {
  const pullRequest = PULL_REQUEST.exec(path)?.[1];
  if (pullRequest) return [merge, named('pullRequest', pullRequest)];
  if (SETTINGS.test(path)) return [changeRepository];
  if (path === '') {
    return [
      field(body, 'visibility') === 'public' || field(body, '(?:is_)?private') === 'false'
        ? makePublic
        : changeRepository,
    ];
  }
  if (/^releases(\/\d+)?$/.test(path)) return field(body, 'draft') === 'true' ? undefined : [publishRelease];
  if (path === 'deployments') return [deploy, named('environment', field(body, 'environment') ?? 'production')];
  if (path === 'merges') return [pushShared, named('branch', field(body, 'base'))];
  if (path.startsWith('git/refs/heads/')) return [pushShared, named('branch', path.slice('git/refs/heads/'.length))];
  const writesFile = /^(contents\/|repository\/(files\/|commits$))/.test(path);
  return writesFile ? [pushShared, named('branch', field(body, 'branch') ?? '.')] : undefined;
}

/** Judges a request to a forge's API that is not a `GET`. It returns whether the path is a repository's. */
export function judgeForgeRequest(context: Context, path: string, body: string): boolean {
  const [, name, project, rest] = REPOSITORY_PATH.exec(path) ?? [];
  const mutation = /\bmutation\b/.test(body) ? MUTATIONS.find(([pattern]) => pattern.test(body))?.[1] : undefined;
  const [hazard = mutation, target = NO_TARGET] = (rest !== undefined && changeAt(rest, body)) || [];
  const inRepository = context.aimedAt(() => joinTargets(named('repository', name ?? project), target, REMOTE));
  // A mutation names its subject by an id that means nothing to a reader, so no grant may cover it.
  if (hazard) (mutation ? inRepository.aimedAt(() => named('resource', '\uFFFF')) : inRepository).hazard(hazard);
  const workflow = /^actions\/workflows\/([^/]+)\/dispatches$/.exec(rest ?? '')?.[1];
  if (workflow) judgeOutwardName(inRepository, literal(workflow));
  return rest !== undefined;
}

/** A workflow is judged by its name, and by inputs such as `-f environment=production`. */
const runsWorkflow: Program = (context, words) => {
  const inputs = optionValues(words, ['-f', '-F', '--field', '--raw-field']);
  for (const name of likelyOperands(words).slice(0, 1)) judgeOutwardName(context, name, [...inputs, ...words]);
  return inert(context, words);
};

/** Without a number, it is the pull request of whichever branch is checked out, so no grant may cover it. */
const merges = on(
  (_, words) => named('pullRequest', likelyOperands(words)[0] ?? '\uFFFF'),
  withoutFlag('--disable-auto', merge),
);
const ofRepository = (action: Hazard | Conditional): Conditional => on({ repository: '1' }, action);
const PUBLIC = /^(--public|-P|(--visibility=)?public)$/;

const FORGE_CHANGES = {
  'pr|mr|pulls|pull merge|accept': merges,
  'release|releases create|new': withoutFlag('-d --draft', publishRelease),
  'release edit': withWord(/^--draft=false$|^--latest$/, publishRelease),
  'release upload': publishRelease,
  'repo|project create|new|edit|update': ofRepository(withWord(PUBLIC, makePublic)),
  'repo edit|update': ofRepository(
    withWord(/^--(visibility|default-?[bB]ranch|enable-|allow-|archive)/, changeRepository),
  ),
  'repo archive|unarchive|rename|transfer': ofRepository(changeRepository),
  'repo deploy-key add': changeRepository,
  'repo sync': on({ repository: '1', branch: '-b --branch' }, withFlag('-s --source', change)),
  'secret|variable set|update': on({ environment: '-e --env -s --scope' }, change),
  'workflow run': runsWorkflow,
};
const FORGE_SETTINGS = {
  settings: '-R --repo -t --title -b --body -n --notes --description',
  target: targetFrom({ repository: '-R --repo $GH_REPO' }, REMOTE),
};

const glab = alsoReports(
  {
    // It downloads an archive of the code.
    'repo|project archive': inert,
    'repo|project mirror': ofRepository(changeRepository),
    'repo|project members add|remove': changeRepository,
    'repo|project publish catalog': publishRelease,
    'deploy-key add': changeRepository,
    'token revoke|rm|rotate': on({ resource: '1' }, changeRepository),
    ...FORGE_CHANGES,
  },
  FORGE_SETTINGS,
);

/** What a forge's program changes for everybody who shares the repository. */
export const forgeChangeFamily: Family = {
  programs: {},
  alongside: {
    'gh tea': alsoReports(FORGE_CHANGES, FORGE_SETTINGS),
    glab,
    hub: alsoReports({ 'pr merge': merges, 'release create': withoutFlag('-d --draft', publishRelease) }),
    gt: alsoReports({ merge: merges }),
  },
};
