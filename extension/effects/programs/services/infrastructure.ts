import type { Hazard } from '../../core/hazard';
import { joinTargets } from '../../core/target';
import { derived, literal } from '../../core/value';
import { changesNothing } from '../dry-run';
import { type Family, program, type Program } from '../program';
import { withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { productionHazards } from './production-hazards';
import { cloudDelete } from './storage';
import { type Action, aimed, alsoReports, on, type Settings, subcommands, withoutWord } from './subcommands';
import { hostedTarget, named, optionValues, type TargetNames, type TargetReader } from './targets';
import { splitOnce } from './words';

const { applyInfrastructure, change, deploy } = productionHazards;

const destroy: Hazard = {
  id: 'infrastructure-destroy',
  class: 'irreversible',
  summary: { en: 'Destroys deployed infrastructure or the record of it', zh: '销毁已部署的基础设施或其状态记录' },
  doing: 'destroying infrastructure',
  example: 'terraform destroy',
};

/** It has an id of its own, so that a grant for tests does not cover `terraform apply`. */
const testInfrastructure: Hazard = {
  id: 'infrastructure-test',
  class: 'production',
  summary: { en: 'Runs tests that may create real infrastructure', zh: '运行可能创建真实基础设施的测试' },
  doing: 'running infrastructure tests',
  example: 'terraform test',
};

/** What a saved plan holds, as far as the guard cares. */
const DESTROYING_PLAN = literal('destroy');

const plan = program({
  options: { destroys: '-destroy', saved: '-out=' },
  singleDash: true,
  run(context, args) {
    const saved = args.value('saved');
    if (saved) context.files.edit(saved, () => (args.has('destroys') ? DESTROYING_PLAN : derived()));
    return derived();
  },
});

const apply = program({
  options: {
    destroys: '-destroy -replace=',
    other: '-var= -var-file= -target= -state= -backup= -lock-timeout= -parallelism=',
  },
  singleDash: true,
  run(context, args) {
    const isPlanned = args.operands.some((name) => context.files.script(name)?.text === DESTROYING_PLAN.text);
    const isPreset = context.variable('TF_CLI_ARGS_apply').text.includes('-destroy');
    const hazard = args.has('destroys') || isPlanned || isPreset ? destroy : applyInfrastructure;
    if (!changesNothing(args.words, '-h')) context.hazard(hazard);
    return derived();
  },
});

const TERRAFORM = {
  destroy,
  plan: withSideEffects({ builds: '-generate-config-out' }, plan),
  apply,
  test: testInfrastructure,
  'state rm|push': destroy,
  'workspace delete': destroy,
  'import|taint|untaint|force-unlock': change,
  'state mv|replace-provider': change,
};
const SETTINGS = { settings: '-var -var-file -target -backend-config -out' };
const terraform = subcommands(TERRAFORM, SETTINGS);

const AWS_ACCOUNT = '--profile $AWS_PROFILE $AWS_VAULT';
const terraformTarget = hostedTarget({
  environment: '$TF_WORKSPACE @terraform.',
  account: '$AWS_PROFILE $AWS_VAULT',
  settings: '-var-file --var-file',
  folder: '-chdir --working-dir --terragrunt-working-dir .',
});

/** `-var environment=production` */
const withVariables: TargetReader = (context, words) => {
  const values = optionValues(words, ['-var', '--var']).map((setting) => splitOnce(setting, '='));
  const stages = values.flatMap(([name, value]) => (value && /^(env(ironment)?|stage)$/.test(name.text) ? value : []));
  return joinTargets(terraformTarget(context, words), named('environment', ...stages));
};

function onStack(names: TargetNames, actions: Record<string, Action>, settings: Settings = {}): Program {
  return subcommands(actions, { ...settings, target: hostedTarget({ account: AWS_ACCOUNT, folder: '.', ...names }) });
}

export const infrastructureFamily: Family = {
  hazards: { destroy, testInfrastructure },
  // AWS Copilot shares its name with GitHub's agent.
  alongside: {
    copilot: alsoReports(
      { deploy, 'env|svc|job deploy': deploy, 'env|app|svc delete': destroy },
      { target: hostedTarget({ environment: '-e --env', folder: '.' }) },
    ),
  },
  programs: {
    'terraform tofu': aimed(withVariables, terraform),
    terragrunt: aimed(
      withVariables,
      subcommands(
        { ...TERRAFORM, 'destroy-all': destroy, 'apply-all': applyInfrastructure, 'run-all|run': terraform },
        SETTINGS,
      ),
    ),
    pulumi: onStack(
      { stack: '-s --stack @pulumi.', folder: '-C --cwd .' },
      {
        'destroy|down|dn': destroy,
        'stack rm': on({ stack: '1' }, destroy),
        'state delete': destroy,
        'up|update|watch': applyInfrastructure,
        'import|cancel': change,
      },
      { settings: '-s --stack -C --cwd', dryRun: '--preview-only' },
    ),
    'terramate atmos': onStack(
      { stack: '-s --stack' },
      { '... apply|deploy': applyInfrastructure, '... destroy': destroy },
    ),
    sceptre: onStack(
      {},
      { 'launch|create|update': on({ stack: '1' }, applyInfrastructure), delete: on({ stack: '1' }, destroy) },
    ),
    'cdk aws-cdk cdktf': withSideEffects(
      { runs: '-a --app --build' },
      onStack(
        { hint: '--context -c' },
        {
          destroy: on({ stack: '*' }, destroy),
          gc: withoutWord(/^(--action=)?(print|tag)$/, cloudDelete),
          'deploy|apply|watch|bootstrap|rollback|import|orphan|refactor': on(
            { stack: '*' },
            withoutWord(/^(--method=)?prepare-change-set$/, applyInfrastructure),
          ),
        },
        { dryRun: '--no-execute --show-template' },
      ),
    ),
    'serverless sls sst': onStack(
      { environment: '-s --stage $SST_STAGE' },
      {
        remove: destroy,
        'deploy list': runUnlisted,
        'deploy|rollback': deploy,
        'invoke local': runUnlisted,
        invoke: change,
        'secret|secrets set|remove': change,
      },
      { dryRun: '--noDeploy' },
    ),
    'sam amplify ampx azd eb arc': onStack(
      { stack: '--stack-name', environment: '-e --env --environment --config-env' },
      {
        'delete|down|terminate': destroy,
        'env|app|svc delete|remove': destroy,
        'deploy|sync|push|publish|up|provision|pipeline-deploy|create|swap': on({ hint: '*' }, deploy),
        'setenv|scale': change,
      },
      { dryRun: '--no-execute-changeset --preview' },
    ),
  },
};
