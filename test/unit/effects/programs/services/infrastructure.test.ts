import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('destroying infrastructure asks', () => {
  verdictTable(
    {
      urgent: [
        'terraform -chdir=infra destroy',
        'tofu apply -auto-approve -destroy',
        'terraform state rm aws_db_instance.main',
        'terragrunt run-all destroy',
        'pulumi -s prod destroy --yes',
        'npx aws-cdk@2 destroy',
        'serverless remove',
      ],
      allow: [
        'terraform plan -destroy',
        'terraform apply -auto-approve',
        'terraform destroy -help',
        'terraform state list',
        'pulumi destroy --preview-only',
      ],
    },
    { rule: 'irreversible' },
  );
});
