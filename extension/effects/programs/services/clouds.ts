import { derived, literal, unknown } from '../../core/value';
import { writeOrPrint } from '../output';
import type { Family, Program } from '../program';
import { runUnlisted } from '../unlisted';
import { secretDelete } from './secret-deletes';
import { takesSql } from './sql-scripts';
import { productionHazards } from './production-hazards';
import { runsOnServer } from './remote';
import { cloudDelete, objectCommands, uploadsTo } from './storage';
import { aimed, on, spawnAs, subcommands, withFlag, withoutFlag } from './subcommands';
import { hostedTarget, likelyOperands, named, optionValues } from './targets';

const { applyInfrastructure, change, changeCloud, deploy, merge, publishImage, sendMessage, writeDatabase } =
  productionHazards;

/** The names that follow the program's own words. */
const NAMED = { resource: '*' };

const AWS_NAMES = {
  account: '--profile $AWS_PROFILE $AWS_VAULT',
  host: '--endpoint-url $AWS_ENDPOINT_URL',
  stack: '--stack-name',
  cluster: '--cluster --cluster-name --db-cluster-identifier',
  database: '--db-instance-identifier --database --table-name',
  environment: '--environment-name --stage-name',
  resource: `--function-name --service --name --bucket --instance-ids --queue-url --queue-name --topic-arn --secret-id
    --application-name --role-name --user-name --repository-name --hosted-zone-id --distribution-id --group-id`,
};

const awsService = subcommands(
  {
    s3: objectCommands,
    's3api put-object': uploadsTo('s3.amazonaws.com', '--body='),
    's3api get-object': (context, words) =>
      writeOrPrint(context, likelyOperands(words).at(-1), unknown({ kind: 'download' })),
    '* delete-tags|delete-message|delete-message-batch': change,
    '* delete*|batch-delete-*|terminate-*|purge-*|deregister-*|schedule-key-deletion|close-account': cloudDelete,
    '* execute-statement|batch-execute-statement': takesSql,
    'configure|sso|sso-oidc|sts|login|history': runUnlisted,
    '* update-kubeconfig|create-change-set|create-presigned-*|create-token|start-query*|stop-query*|start-session|start-live-tail':
      runUnlisted,
    'cloudformation deploy|create-stack*|update-stack*|execute-change-set|rollback-stack': withoutFlag(
      '--no-execute-changeset',
      applyInfrastructure,
    ),
    '* update-function-code|update-service|update-environment|create-deployment|start-deployment|start-pipeline-execution|deploy':
      deploy,
    'ses|sesv2 send-*': on({ recipient: '--to --destination' }, sendMessage),
    'sns publish': on({ recipient: '--phone-number' }, withFlag('--phone-number', sendMessage)),
    'dynamodb put-item|update-item|batch-write-item|transact-write-items': writeDatabase,
    'ssm send-command': on((_, words) => named('hint', ...optionValues(words, ['--targets'])), change),
    'codeartifact publish-package-version': productionHazards.publishPackage,
    'codecommit merge-pull-request-*': on({ pullRequest: '--pull-request-id' }, merge),
    'ecs execute-command': runsOnServer('--command='),
    // These use a resource, or add something beside it.
    '* invoke|publish|send-*|put-record*|put-events|put-metric-data|put-log-events|start-execution|start-build|run-task|create-tags|tag-*|untag-*|create-invalidation|*-snapshot|copy-*|cancel-*|submit-*':
      change,
    '* create-*|update-*|modify-*|put-*|set-*|change-*|attach-*|detach-*|associate-*|disassociate-*|authorize-*|revoke-*|add-*|remove-*|enable-*|disable-*|register-*|run-instances|start-*|stop-*|reboot-*|restore-*|rotate-*|failover-*|replace-*|release-*|admin-create-*|admin-set-*|admin-update-*|admin-disable-*|admin-delete-*':
      changeCloud,
    '* reset-*|accept-*|reject-*|purchase-*|allocate-*|import-*|promote-*|upgrade-*|rollback-*|switchover-*|swap-*|backtrack-*|rebuild-*|restart-*|activate-*|deactivate-*|suspend-*|pause-*|resume-*|leave-*|batch-create-*|batch-update-*|admin-add-*|admin-remove-*|admin-enable-*|admin-reset-*':
      changeCloud,
  },
  {
    settings: `--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout
      --cli-connect-timeout --cli-binary-format --priv-launch-key`,
    dryRun: '--generate-cli-skeleton',
    target: hostedTarget(AWS_NAMES),
  },
);

const aws: Program = (context, words) => {
  const asksForHelp = words.at(-1)?.text === 'help' && !/^-[^=]+$/.test(words.at(-2)?.text ?? '');
  return asksForHelp ? derived() : awsService(context, words);
};

/** The verbs with which most cloud programs change a resource. */
export const CHANGES =
  'create|update|patch|resize|scale|restart|reboot|reset|start|stop|enable|disable|attach|detach|restore|promote|failover|import';

const gcloud = subcommands(
  {
    storage: objectCommands,
    'alpha|beta storage': objectCommands,
    'compute scp': spawnAs('scp'),
    'compute ssh': aimed({ host: '1' }, runsOnServer('--command=')),
    'config|help|topic': () => derived(),
    '... delete|bulk-delete|destroy|purge': on(NAMED, cloudDelete),
    // A service may be called `auth` or `list-users`.
    '... run|functions deploy': on(NAMED, deploy),
    '... auth|components|emulators|list*|describe*|get-*|read|tail|create-cred-config|create-login-config': runUnlisted,
    '... execute-sql': takesSql,
    'builds submit': on({ image: '-t --tag' }, withFlag('-t --tag', publishImage)),
    '... deploy|replace|update-traffic|set-traffic': on(NAMED, deploy),
    '... execute|call|publish|submit': on({ hint: '*' }, withoutFlag('--local', change)),
    '... delete-*': on(NAMED, cloudDelete),
    [`... ${CHANGES}|add|remove|apply|set|upgrade|rollback|clone|suspend|resume|pause|undeploy|create-*|update-*|reset-*|deploy-*|set-*|add-*|remove-*`]:
      on(NAMED, changeCloud),
  },
  {
    settings: `--project --zone --region --account --configuration --billing-project --impersonate-service-account
      --verbosity --key-file --cred-file --ssh-key-file --format --filter`,
    dryRun: '--validate-only --preview',
    target: hostedTarget({ project: '--project $CLOUDSDK_CORE_PROJECT @gcloud', account: '--configuration' }),
  },
);

const otherCloud = subcommands(
  {
    'auth|context|set-context|config|configure|setup|plugin': () => derived(),
    '... kubeconfig': runUnlisted,
    'server ssh': spawnAs('ssh'),
    'project purge|cleanup': on(NAMED, cloudDelete),
    '... delete|del|rm|destroy|terminate|Delete*': on(NAMED, cloudDelete),
    '... list|ls|get|show|describe|validate': runUnlisted,
    'deploy-request create': runUnlisted,
    shell: aimed({ database: '*' }, takesSql),
    '... deploy|create-deployment': on(NAMED, deploy),
    // A branch of a hosted database is a copy to try things on.
    'branch|branches create': runUnlisted,
    [`... ${CHANGES}|launch|rebuild|change-*|enable-*|disable-*|attach-*|detach-*|reset-*|poweron|poweroff|power-off|shutdown|Create*|Modify*|Reboot*|Stop*`]:
      on(NAMED, changeCloud),
    '... add|remove|set|unset|assign|unassign|pause|suspend|shelve|migrate|evacuate|rescue|add-*|remove-*|set-*|create-*|update-*|delete-*|replace-*|apply-*':
      on(NAMED, changeCloud),
  },
  { target: hostedTarget({ account: '--context --profile', environment: '--target', project: '--project-id' }) },
);

export const cloudFamily: Family = {
  programs: {
    'aws awscli': aws,
    awslocal: (context, words) => aws(context, [literal('--endpoint-url=http://localhost'), ...words]),
    gcloud,
    bq: subcommands(
      {
        'rm|truncate': on(NAMED, cloudDelete),
        query: takesSql,
        'set-iam-policy|*-iam-policy-binding': on(NAMED, changeCloud),
        'load|insert|cp|update|mk': on({ database: '1' }, writeDatabase),
      },
      { dryRun: '--dry_run', target: hostedTarget({ project: '--project_id' }) },
    ),
    'doctl hcloud linode-cli vultr-cli scw oci openstack ibmcloud aliyun tccli databricks neon neonctl pscale':
      otherCloud,
    'vault bao': subcommands(
      {
        'kv destroy': cloudDelete,
        'kv metadata delete': cloudDelete,
        'secrets|auth disable': cloudDelete,
        'namespace delete': cloudDelete,
        'operator raft snapshot restore': cloudDelete,
        'operator seal|step-down|rekey|rotate|migrate': changeCloud,
        'operator raft remove-peer': changeCloud,
        'token|lease revoke': change,
        'secrets|auth|audit|namespace|plugin enable|disable|move|tune|create|lock|register|deregister': change,
        'kv|policy put|patch|write|delete|rollback': on({ resource: '1' }, change),
        // Unlike after `kv delete`, there may be no version to bring back.
        delete: on({ resource: '1' }, secretDelete),
        'write|patch': on({ resource: '1' }, change),
      },
      { target: hostedTarget({ host: '-address $VAULT_ADDR', namespace: '-namespace -mount' }) },
    ),
  },
};
