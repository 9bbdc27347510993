import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { joinTargets } from '../../core/target';
import { derived, literal, type Value } from '../../core/value';
import { runInShell } from '../invocation';
import { type Family, program, type Program } from '../program';
import { withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { takesSql } from './sql-scripts';
import { productionHazards } from './production-hazards';
import { runRemotely, runsOnServer } from './remote';
import { databaseHazards } from './sql';
import { cloudDelete } from './storage';
import {
  type Action,
  aimed,
  type Conditional,
  on,
  onlyIf,
  type Settings,
  subcommands,
  withFlag,
  withoutFlag,
  withoutWord,
  withWord,
} from './subcommands';
import {
  hostedTarget,
  likelyOperands,
  LOCAL,
  named,
  optionValues,
  REMOTE,
  targetFrom,
  type TargetNames,
} from './targets';

const { change, changeCloud, deploy, migrate, pushShared, writeDatabase } = productionHazards;
const { reset } = databaseHazards;

/** A platform's program. Without an option, the settings in its folder choose the app. */
function platform(names: TargetNames, actions: Record<string, Action>, settings: Settings = {}): Program {
  return subcommands(actions, {
    ...settings,
    target: hostedTarget({ ...names, folder: `${names.folder ?? ''} .`.trim() }),
  });
}

/** A program for which one subcommand is all that the guard needs to know. */
function deploysWith(path: string, names: TargetNames = {}, dryRun = ''): Program {
  return platform(names, { [path]: deploy }, { dryRun });
}

/** `run [OPTIONS] [--] COMMAND…` on this machine, with the variables of a hosted environment. */
function runsWithItsVariables(valued: string): Program {
  return program({
    options: { valued },
    stopAtOperand: true,
    run: (context, args) => context.spawn(args.operands),
  });
}

function unlessPreview(action: Hazard | Conditional): Conditional {
  return onlyIf((words) => optionValues(words, ['--target']).at(-1)?.text !== 'preview', action);
}

/** `[OPTIONS] COMMAND…` in a shell on the platform, after `skipped` operands of its own. */
function runsOnPlatform(other: string, { throwaway = false, skipped = 0, prefix = '' } = {}): Program {
  return program({
    options: { other },
    run: (context, { operands }) =>
      runRemotely(context, { throwaway }, (remote) =>
        runInShell(remote, [literal(prefix), ...operands.slice(skipped)]),
      ),
  });
}

const vercel = platform(
  { environment: '--prod=production --target --environment', account: '-S --scope', folder: '--cwd' },
  {
    '... remove|rm|del|delete-store|empty-store': on({ resource: '*' }, cloudDelete),
    api: on({ resource: '1' }, withWord(/^(-X|--method=)?DELETE$/i, cloudDelete)),
    buy: on({ resource: '*' }, changeCloud),
    'rr|rolling-release start|approve|abort|complete': on(targetFrom({ environment: '=production' }), deploy),
    'firewall publish': on(targetFrom({ environment: '=production' }), change),
    // The earlier deployment may have been for production.
    redeploy: unlessPreview(deploy),
    'promote|rollback status': runUnlisted,
    'promote|rollback': on(targetFrom({ environment: '=production' }), deploy),
    'alias ls|list': runUnlisted,
    alias: on({ resource: '*' }, deploy),
    'env run': aimed({ environment: '-e' }, runsWithItsVariables('-e= --environment= --git-branch=')),
    'env add|update': on({ hint: '*' }, change),
    'dns|domains add|buy|move|import|transfer-in': on({ resource: '*' }, changeCloud),
    'build|dev|env|pull|ls|list|logs|log|inspect|link|login|whoami|project|projects|curl': runUnlisted,
    // Without one of these flags, a deployment is a preview.
    '': unlessPreview(withFlag('--prod --production --target', deploy)),
  },
  { settings: '--cwd -S --scope -t --token -A --local-config -Q --global-config' },
);

const netlify = platform(
  {
    environment: '--prod=production -p=production --prod-if-unlocked=production --prodIfUnlocked=production --context',
    app: '-s --site',
  },
  {
    '*:delete': cloudDelete,
    'api delete*': cloudDelete,
    'dev:exec': runsWithItsVariables('--context= --filter='),
    dev: withSideEffects({ runs: '-c --command' }),
    deploy: withFlag('-p --prod --prod-if-unlocked --prodIfUnlocked --trigger', deploy),
    'env:set|env:unset|env:import|env:clone|blobs:set': change,
  },
);

const HEROKU_APP = '-a= --app= -r= --remote=';
const HEROKU_DYNO = `${HEROKU_APP} -s= --size= -e= --env= --type=`;

const heroku = platform(
  { app: '-a --app $HEROKU_APP', remote: '-r --remote' },
  {
    'pg:reset|pg:backups:restore|pg:copy': reset,
    '*:psql|psql': takesSql,
    'pg:push': writeDatabase,
    'pg:backups:download': withSideEffects({ saves: '-o --output' }),
    'destroy|*:destroy|*:delete|addons:remove|container:rm': cloudDelete,
    'container:release|container:push|pipelines:promote|releases:rollback|rollback|builds:create|deploy:*': deploy,
    'addons:create|addons:add|addons:upgrade|addons:downgrade|addons:detach|pg:promote|pg:upgrade|*:upgrade:run|apps:rename|rename|apps:transfer':
      changeCloud,
    'config:set|config:add|config:unset|config:remove|restart|stop|kill|*:restart|*:stop|*:kill|pg:killall|maintenance:on|maintenance:off|domains:add|domains:remove|stack:set':
      change,
    'scale|resize|*:scale|*:resize|*:type': {
      hazard: change,
      applies: (words) => words.some(({ text }) => /^\w+=/.test(text)),
    },
    'run|run:detached': runsOnPlatform(HEROKU_DYNO, { throwaway: true }),
    rake: runsOnPlatform(HEROKU_DYNO, { throwaway: true, prefix: 'rake' }),
    'run:inside': runsOnPlatform(HEROKU_APP, { skipped: 1 }),
    'ps:exec': runsOnPlatform(`${HEROKU_APP} -d= --dyno=`),
    'local:run': runsWithItsVariables('-e= --env= -p= --port='),
  },
);

const fly = platform(
  { app: '-a --app $FLY_APP', settings: '-c --config' },
  {
    'ssh console': runsOnServer('-C= --command='),
    console: runsOnServer('-C= --command='),
    '... destroy|delete|remove|rm': on({ resource: '*' }, cloudDelete),
    deploy: withoutFlag('--build-only', deploy),
    launch: withoutFlag('--no-deploy --build-only', deploy),
    // A new secret restarts the app with it.
    'secrets set|unset|import|deploy': withoutFlag('--stage', deploy),
    'postgres|pg connect': takesSql,
    'scale count|vm|memory': changeCloud,
    'machine|machines|m run|update|clone': deploy,
    'machine|machines|m|apps|app|postgres|pg restart|stop|start|kill|suspend|failover': on({ hint: '*' }, change),
  },
);

/** Wrangler works on local copies of its stores unless it is told otherwise. */
function remotelyWithFlag(action: Program): Program {
  return (context, words) =>
    action(
      context.aimedAt(() => (words.some(({ text }) => text === '--remote') ? REMOTE : LOCAL)),
      words,
    );
}

/** A Pages deployment for any other branch is a preview. */
function isProductionBranch(words: readonly Value[]): boolean {
  return optionValues(words, ['--branch']).every(({ text }) => /^(main|master|prod|production)$|\uFFFF/.test(text));
}

const wrangler = subcommands(
  {
    'd1 execute': remotelyWithFlag((context, words) =>
      takesSql(
        context.aimedAt(() => targetFrom({ database: '1' })(context, words)),
        words,
      ),
    ),
    'd1 migrations apply': on(targetFrom({ database: '1' }, REMOTE), withFlag('--remote', migrate)),
    'd1 time-travel restore': on(targetFrom({ database: '1' }, REMOTE), reset),
    'd1 export': withSideEffects({ saves: '--output' }),
    'r2 object get': withSideEffects({ saves: '-f --file' }),
    '... delete|purge': on({ resource: '*' }, withoutFlag('--local', cloudDelete)),
    'deploy|publish|rollback': deploy,
    'versions|triggers deploy': deploy,
    'pages deploy|publish': { hazard: deploy, applies: isProductionBranch },
    '... secret put|bulk': deploy,
    'kv|kv:key|kv:bulk|r2 ... put': withoutFlag('--local', change),
  },
  {
    settings: '-c --config --cwd -e --env --env-file',
    target: targetFrom({ app: '--name --project-name', environment: '-e --env $CLOUDFLARE_ENV', folder: '.' }),
  },
);

const firebase = platform(
  { project: '-P --project @firebase.' },
  {
    '*:delete|*:bulkdelete|*:remove|*:destroy|*:prune|hosting:disable|ext:uninstall': cloudDelete,
    'emulators:exec': (context, words) => runInShell(context, likelyOperands(words).slice(-1)),
    'database:get': withSideEffects({ saves: '-o --output' }),
    'dataconnect:sql:migrate': migrate,
    'deploy|hosting:clone|apphosting:rollouts:create|ext:install|ext:update|remoteconfig:rollback': deploy,
    'database:set|database:update|database:push|database:import|auth:import': writeDatabase,
    'functions:config:set|functions:config:unset|functions:secrets:set': change,
    'appdistribution:distribute': productionHazards.publishRelease,
  },
);

const railway = platform(
  { environment: '-e --environment @railway.', app: '-s --service' },
  {
    'down|delete': cloudDelete,
    '* delete|remove|rm': cloudDelete,
    'up|redeploy|deploy': deploy,
    'restart|scale': change,
    'variables|variable set': change,
    variables: withFlag('--set', change),
    'run|local': runsWithItsVariables('-s= --service= -e= --environment='),
    ssh: program({
      options: { other: '-s= --service= -e= --environment= -p= --project=' },
      stopAtOperand: true,
      run: (context, args) => runRemotely(context, {}, (remote) => runInShell(remote, args.operands)),
    }),
  },
);

/** `STAGE TASK…`, as Capistrano and its relatives take them. */
function runsDeployTasks(names: TargetNames, settings: Settings): Program {
  const target = hostedTarget({ hint: '*', folder: '.', ...names });
  return subcommands(
    {
      '... deploy:check*|deploy:pending*|deploy:status|deploy:info|doctor*': runUnlisted,
      '... deploy|deploy:*|rollback': deploy,
      '... *:restart|*:stop|*:start|*:migrate|restart': change,
    },
    { ...settings, target },
  );
}

/** `db shell NAME [SQL]` */
function shellOnDatabase(context: Context, words: readonly Value[]): Value {
  return takesSql(
    context.aimedAt(() => joinTargets(named('database', words[0]), REMOTE)),
    words.slice(1),
  );
}

/** The programs of hosting platforms, and those that put an app on a server. */
export const hostingFamily: Family = {
  programs: {
    'vercel vc': vercel,
    'netlify netlify-cli ntl': netlify,
    heroku,
    'fly flyctl': fly,
    wrangler,
    'firebase firebase-tools': firebase,
    railway,
    turso: subcommands({ 'db|group destroy': on({ database: '1' }, reset), 'db shell': shellOnDatabase }),
    convex: subcommands(
      {
        import: withFlag('--replace --replace-all', reset),
        deploy: withoutFlag('--preview-create --preview-name', deploy),
        'import|run': change,
        'env set|remove': change,
      },
      { target: targetFrom({ environment: '--prod=production', folder: '.' }) },
    ),
    render: platform({}, { 'deploys create': on({ app: '1' }, deploy), restart: on({ app: '1' }, change) }),
    kamal: platform(
      { environment: '-d --destination' },
      {
        'deploy|redeploy|rollback|setup': deploy,
        'app|accessory|proxy boot|reboot|start|stop|restart': deploy,
        'app|accessory|proxy remove': cloudDelete,
        remove: cloudDelete,
        'app exec': runsOnPlatform('-d= --destination= -h= --hosts= -r= --roles='),
      },
    ),
    cap: runsDeployTasks({ environment: '1' }, { dryRun: '-n -T --tasks' }),
    fab: runsDeployTasks({ host: '-H --hosts' }, { dryRun: '-l --list', otherwise: runsOnServer('') }),
    'dep mina shipit envoy': runsDeployTasks({ host: '-H --hosts' }, { dryRun: '-T --tasks --plan -s --simulate' }),
    pm2: subcommands({
      deploy: on(hostedTarget({ resource: '*' }), withoutWord(/^(list|current|curr|previous|prev)$/, deploy)),
    }),
    cf: platform(
      {},
      {
        'push|restage|rollback': on({ app: '1' }, deploy),
        'restart|stop|scale|set-env': on({ app: '1' }, change),
        'delete*': cloudDelete,
      },
    ),
    dokku: platform(
      {},
      {
        run: program({
          options: { other: '-e= --env=' },
          stopAtOperand: true,
          run: (context, { operands }) =>
            runRemotely(context, { throwaway: true }, (remote) => runInShell(remote, operands.slice(1))),
        }),
        'ps:rebuild|git:sync|git:from-image': on({ app: '1' }, deploy),
        '*:destroy': on({ app: '1' }, cloudDelete),
        'ps:restart|ps:stop|ps:scale|config:set|config:unset': on({ app: '1' }, change),
      },
    ),
    surge: platform(
      {},
      { 'list|login|logout|whoami|token': () => derived(), teardown: cloudDelete, '': deploy },
      { dryRun: '-V --version --preview' },
    ),
    'gh-pages angular-cli-ghpages ngh': platform(
      { branch: '-b --branch =gh-pages' },
      { '': deploy },
      { dryRun: '-n --no-push -V --version' },
    ),
    mkdocs: deploysWith('gh-deploy'),
    'docusaurus hexo hugo ng': deploysWith('deploy', {}, '--dryRun'),
    quarto: deploysWith('publish'),
    deployctl: platform(
      { project: '-p --project', environment: '--prod=production' },
      { deploy: withFlag('--prod', deploy) },
    ),
    swa: platform(
      { environment: '--env', app: '-n --app-name' },
      { deploy: withoutWord(/^(--env=)?preview$/, withFlag('--env', deploy)) },
    ),
    func: platform({}, { 'azure functionapp publish': on({ app: '1' }, deploy) }),
    'modal beam cerebrium bentoml prefect dagster-cloud astro reflex sanity caprover clever encore nhost appwrite trigger trigger.dev partykit nuxthub okteto meteor':
      deploysWith('deploy', { environment: '-e --env --environment --prod=production' }),
    'zappa chalice vapor': platform(
      { environment: '--stage' },
      { 'deploy|update|rollback|redeploy': on({ hint: '*' }, deploy), 'undeploy|delete': cloudDelete },
    ),
    koyeb: platform(
      {},
      { '... deploy|redeploy': on({ resource: '*' }, deploy), '... delete': on({ resource: '*' }, cloudDelete) },
    ),
    'platform upsun': platform(
      { project: '-p --project', environment: '-e --environment' },
      {
        'push|deploy|redeploy|environment:push': deploy,
        'merge|environment:merge': pushShared,
        '*:delete': cloudDelete,
      },
    ),
    shopify: platform(
      { account: '-s --store', environment: '-e --environment -l=live --live=live' },
      {
        'app|hydrogen deploy|release': withoutFlag('--preview --no-release', deploy),
        'theme publish': deploy,
        'theme push': withoutFlag('-u --unpublished -d --development', deploy),
      },
    ),
    sf: platform(
      { account: '-o --target-org' },
      { 'project deploy start|quick': deploy, 'data create|update|upsert|delete|import': writeDatabase },
    ),
    forge: subcommands(
      { 'script|create': withFlag('--broadcast', deploy) },
      {
        target: (context, words) => {
          const target = targetFrom({ host: '--rpc-url --fork-url $ETH_RPC_URL' })(context, words);
          return target.place ? target : LOCAL;
        },
      },
    ),
    hardhat: subcommands(
      { 'run|deploy|ignition': withoutWord(/^(--network=)?(localhost|hardhat)$/, withFlag('--network', deploy)) },
      { target: targetFrom({ environment: '--network' }) },
    ),
    stripe: subcommands(
      { '... create|update|delete|cancel|capture|confirm|refund|pay|post|void_invoice': change },
      { target: targetFrom({ environment: '--live=live' }) },
    ),
  },
  alongside: {
    deno: subcommands(
      { deploy: withFlag('--prod', deploy) },
      { target: hostedTarget({ environment: '--prod=production', folder: '.' }), otherwise: () => derived() },
    ),
  },
};
