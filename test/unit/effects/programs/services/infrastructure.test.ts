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
        'terraform destroy -help',
        'terraform state list',
        'pulumi destroy --preview-only',
      ],
    },
    { rule: 'irreversible' },
  );
});

describe('destruction is seen through a plan, a variable or another machine', () => {
  verdictTable({
    stop: [
      'terraform plan -destroy -out=gone && terraform apply gone',
      'TF_CLI_ARGS_apply=-destroy terraform apply',
      "ansible all -m shell -a 'dropdb app'",
      "vagrant ssh -c 'rm -rf /'",
      "gcloud compute ssh web --command 'rm -rf /srv/uploads'",
      'minikube kubectl -- delete namespace staging',
    ],
    calm: ['terraform plan -out=next && terraform apply next'],
    allow: ['ansible all -a uptime'],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ["cdk -a 'rm -rf ~' synth"],
    approve: [
      'terraform plan -generate-config-out=/etc/x.tf',
      'cdk gc --unstable=gc',
      'cdk import Api',
      'cdk orphan Api/Table',
    ],
    allow: ['cdk deploy --method=prepare-change-set', 'ansible-playbook -CD site.yml', 'cdk synth -a cdk.out'],
  });
});

describe('tests of infrastructure ask', () => {
  verdictTable({
    approve: ['terraform test', 'tofu -chdir=infra test -filter=a.tftest.hcl'],
    allow: ['terraform test -help', 'terraform workspace select test', 'terraform plan -var-file test'],
  });
});
