import { derived } from '../../core/value';
import { runInShell } from '../invocation';
import { type Family, program, type Program } from '../program';
import { runRemotely, runsOnServer } from './remote';
import { showsSignIn } from './words';
import { takesSql } from './database-clients';
import { databaseHazards } from './sql';
import { cloudDelete, objectCommands, uploadsTo } from './storage';
import { spawnAs, subcommands, withFlag } from './subcommands';

const { reset } = databaseHazards;

const awsService = subcommands(
  {
    s3: objectCommands,
    'configure export-credentials': showsSignIn('.aws/credentials'),
    'configure get *aws_secret_access_key|*aws_session_token': showsSignIn('.aws/credentials'),
    's3api put-object': uploadsTo('s3.amazonaws.com', '--body='),
    '* delete-tags|delete-message|delete-message-batch': () => derived(),
    '* delete*|batch-delete-*|terminate-*|purge-*|deregister-*|schedule-key-deletion|close-account': cloudDelete,
    '* execute-statement': takesSql,
  },
  {
    settings: `--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout
      --cli-connect-timeout --cli-binary-format --priv-launch-key`,
  },
);

const aws: Program = (context, words) => {
  const asksForHelp = words.at(-1)?.text === 'help' && !words.some(({ text }) => text[0] === '-');
  return asksForHelp ? derived() : awsService(context, words);
};

const gcloud = subcommands(
  {
    storage: objectCommands,
    'alpha|beta storage': objectCommands,
    'compute scp': spawnAs('scp'),
    'compute ssh': runsOnServer('--command='),
    'config|help|topic': () => derived(),
    '... delete|bulk-delete|destroy|purge': cloudDelete,
  },
  { settings: '--project --zone --account --key-file --cred-file --ssh-key-file --format --filter' },
);

const az = subcommands(
  {
    'storage blob|file upload|upload-batch': uploadsTo('blob.core.windows.net', '-f= --file= -s= --source='),
    '... delete|delete-batch|purge': cloudDelete,
    'storage remove': cloudDelete,
  },
  { settings: '-n --name -g --resource-group --subscription --query --ssh-key-values' },
);

export const cloudFamily: Family = {
  programs: {
    'aws awscli awslocal': aws,
    gcloud,
    az,
    bq: subcommands({ 'rm|truncate': cloudDelete, query: takesSql }),
    'doctl hcloud linode-cli vultr-cli scw oci openstack ibmcloud aliyun databricks neon neonctl pscale': subcommands({
      'auth|context|config': () => derived(),
      '... delete|del|rm|destroy|terminate|Delete*': cloudDelete,
    }),
    'fly flyctl': subcommands({
      'ssh console': runsOnServer('-C= --command='),
      '... destroy|delete|remove|rm': cloudDelete,
    }),
    heroku: subcommands({
      'pg:reset|pg:backups:restore|pg:copy': reset,
      'pg:psql|psql': takesSql,
      'destroy|*:destroy|*:delete': cloudDelete,
      run: program({
        options: { other: '-a= --app= -r= --remote= -s= --size= -e= --env=' },
        run: (context, args) =>
          runRemotely(context, { throwaway: true }, (remote) => runInShell(remote, args.operands)),
      }),
    }),
    'vercel vc': subcommands({ '... remove|rm|del': cloudDelete }),
    'netlify netlify-cli ntl': subcommands({ '*:delete': cloudDelete }),
    wrangler: subcommands({ 'd1 execute': takesSql, '... delete': cloudDelete }),
    'firebase firebase-tools': subcommands({ '*:delete|*:remove|*:destroy|hosting:disable': cloudDelete }),
    railway: subcommands({
      'down|delete': cloudDelete,
      '* delete|remove|rm': cloudDelete,
      run: program({
        options: { other: '-s= --service= -e= --environment=' },
        stopAtOperand: true,
        run: (context, args) => context.spawn(args.operands),
      }),
    }),
    turso: subcommands({ 'db|group destroy': reset, 'db shell': takesSql }),
    convex: subcommands({ import: withFlag('--replace --replace-all', reset) }),
    vault: subcommands({
      'kv destroy': cloudDelete,
      'kv metadata delete': cloudDelete,
      'secrets disable': cloudDelete,
    }),
  },
};
