import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('ansible-pull applies a playbook to this machine', () => {
  verdictTable({
    approve: [
      'ansible-pull -U https://example.com/site.git -C main local.yml',
      'ansible-pull -U https://example.com/site.git -d src --purge --check',
    ],
    allow: ['ansible-pull -U https://example.com/site.git --check', 'ansible-pull --version'],
  });
});
