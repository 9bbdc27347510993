import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('deleting cloud resources asks', () => {
  verdictTable(
    {
      urgent: [
        'aws --profile prod ec2 terminate-instances --instance-ids i-1',
        'aws rds --region eu-west-1 delete-db-instance --db-instance-identifier app',
        'aws s3api delete-bucket --bucket app',
        'aws --color off iam delete-user --user-name help',
        'gcloud --quiet sql instances delete app',
        'az group delete -n app --yes',
        'bq rm -r app',
        'doctl compute droplet delete web',
        'fly apps destroy app',
        'heroku pg:reset DATABASE',
        'heroku run -a app rails db:drop',
        'vercel rm app',
        'netlify sites:delete',
        "wrangler d1 execute app --remote --command 'DROP TABLE users'",
        'firebase firestore:delete --all-collections',
        'railway volume delete',
      ],
      allow: [
        'aws ec2 describe-instances',
        'aws ec2 terminate-instances --dry-run --instance-ids i-1',
        'aws rds delete-db-instance help',
        'gcloud compute instances list --filter delete',
        'gcloud auth activate-service-account --key-file config/credentials.json',
        'az group show -n delete',
        'fly status && vercel deploy',
        "wrangler d1 execute app --command 'SELECT 1'",
      ],
    },
    { rule: 'irreversible' },
  );
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ['gcloud compute ssh web --zone a -- rm -rf /'],
    approve: [
      'aws --cli-error-format json ec2 terminate-instances --instance-ids a',
      'gcloud run deploy auth --image x',
      'gcloud run deploy api --image list-api',
      'gcloud functions deploy list-users',
      'gcloud --configuration config compute instances delete a',
      'gcloud storage buckets add-iam-policy-binding gs://a --member allUsers',
      'gcloud storage folders delete gs://a/b',
      'gcloud compute instance-groups managed delete-instances a',
      'gcloud container clusters create-auto a',
      'gcloud container clusters upgrade a',
      'aws rds promote-read-replica --db-instance-identifier a',
      'aws ec2 purchase-reserved-instances-offering',
      'aws codecommit merge-pull-request-by-squash --pull-request-id 1',
      'hcloud server change-type web cx22',
      'bq add-iam-policy-binding --member allUsers data.users',
    ],
    allow: [
      'gcloud functions describe delete-user',
      'gcloud functions logs read create-user',
      'gcloud config set project x',
      'gcloud -q config set project x',
      'aws s3api get-object --bucket a --key b new.txt',
      'aws s3api get-object --bucket a --key notes.txt /dev/stdout',
      'hcloud server describe web',
    ],
  });
});

describe('the changes of smaller clouds and of Vault ask', () => {
  verdictTable({
    approve: [
      'hcloud firewall delete-rule web --port 443',
      'hcloud firewall replace-rules web --rules-file rules.json',
      'hcloud floating-ip unassign 1',
      'hcloud server ssh web rm -rf /srv/uploads',
      'openstack server remove volume web data',
      'openstack project purge --project shop',
      'openstack token issue',
      'vault auth disable github',
      'vault operator seal',
      'vault operator raft snapshot restore old.snap',
      'VAULT_ADDR=https://vault.prod.example.com vault lease revoke -prefix database',
      'vault login -method=oidc',
    ],
    allow: [
      'hcloud server ssh web uptime',
      'openstack server show set',
      'doctl kubernetes cluster kubeconfig remove dev',
      'neon set-context --project-id a',
      'vault operator raft snapshot save new.snap',
      'VAULT_ADDR=http://127.0.0.1:8200 vault operator seal',
      'vault secrets enable -path=shop kv',
      'vault login -no-print -method=oidc',
    ],
  });
});
