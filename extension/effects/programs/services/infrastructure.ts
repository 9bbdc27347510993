import type { Hazard } from '../../hazard';
import type { Family } from '../program';
import { subcommands, withFlag } from './subcommands';

const destroy: Hazard = {
  id: 'infrastructure-destroy',
  class: 'irreversible',
  summary: { en: 'Destroys deployed infrastructure or the record of it', zh: '销毁已部署的基础设施或其状态记录' },
  example: 'terraform destroy',
};

const TERRAFORM = {
  destroy,
  apply: withFlag('-destroy -replace=', destroy),
  'state rm|push': destroy,
  'workspace delete': destroy,
};
const SETTINGS = { settings: '-var -var-file -target -backend-config -out' };
const terraform = subcommands(TERRAFORM, SETTINGS);

export const infrastructureFamily: Family = {
  hazards: { destroy },
  programs: {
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
