import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a request that deletes cloud resources or a database asks', () => {
  verdictTable({
    urgent: [
      'curl -X DELETE https://api.github.com/repos/team/app',
      'curl -XDELETE localhost:9200/_all',
      'http DELETE https://api.digitalocean.com/v2/droplets/1',
      'curl https://example.com/graphql -d \'{"query":"mutation { volumeDelete(id: 1) }"}\'',
      "gh api graphql -f query='mutation{deleteIssue(input:{})}'",
    ],
    allow: [
      'curl -X DELETE localhost:3000/api/users/1',
      'curl -X DELETE localhost:9200/books/_doc/1',
      'curl https://api.github.com/repos/team/app',
      "curl localhost:4000/graphql -d 'mutation { deleteUser(id: 1) }'",
    ],
  });
});
