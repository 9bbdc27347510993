import type { Hazard } from '../../core/hazard';
import { derived, literal } from '../../core/value';
import { type Family, program } from '../program';
import { runsOnServer } from './remote';
import { subcommands } from './subcommands';

const destroy: Hazard = {
  id: 'infrastructure-destroy',
  class: 'irreversible',
  summary: { en: 'Destroys deployed infrastructure or the record of it', zh: '销毁已部署的基础设施或其状态记录' },
  example: 'terraform destroy',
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
  options: { destroys: '-destroy -replace=', help: '-help -h', other: '-var= -var-file= -target=' },
  singleDash: true,
  run(context, args) {
    const isPlanned = args.operands.some((name) => context.files.script(name)?.text === DESTROYING_PLAN.text);
    const isPreset = context.variable('TF_CLI_ARGS_apply').text.includes('-destroy');
    if ((args.has('destroys') || isPlanned || isPreset) && !args.has('help')) context.hazard(destroy);
    return derived();
  },
});

const TERRAFORM = {
  destroy,
  plan,
  apply,
  'state rm|push': destroy,
  'workspace delete': destroy,
};
const SETTINGS = { settings: '-var -var-file -target -backend-config -out' };
const terraform = subcommands(TERRAFORM, SETTINGS);

export const infrastructureFamily: Family = {
  hazards: { destroy },
  programs: {
    ansible: runsOnServer('-a= --args='),
    'terraform tofu': terraform,
    terragrunt: subcommands({ ...TERRAFORM, 'destroy-all': destroy, 'run-all|run': terraform }, SETTINGS),
    pulumi: subcommands(
      { 'destroy|down|dn': destroy, 'stack rm': destroy, 'state delete': destroy },
      { settings: '-s --stack -C --cwd', dryRun: '--preview-only' },
    ),
    'cdk aws-cdk cdktf': subcommands({ destroy }),
    'serverless sls sst': subcommands({ remove: destroy }),
    'sam amplify azd copilot eb': subcommands({
      'delete|down|terminate': destroy,
      'env|app|svc delete|remove': destroy,
    }),
  },
};
