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
