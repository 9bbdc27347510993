import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    approve: ['swaks --to bob@example.com'],
    allow: ['swaks --to a@example.com --quit RCPT'],
  });
});
