import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a query reads its files', () => {
  verdictTable({
    allow: [
      'jq .env config/settings.json',
      "jq -r '.scripts.env' config/settings.json",
      'jq -n env.HOME',
      "jq '.[] | {name, env}' config/settings.json",
      'jq --arg name .env . config/settings.json',
      "yq -i '.a = 1' config/settings.json",
      'sd old new src/app.ts',
    ],
    approve: ['jq -n env', "jq -n '$ENV | tojson'", "yq -i '.a = 1' config/secrets.yml", 'sd old new ~/.bashrc'],
    reject: [
      'jq . config/credentials.json',
      "jq -n --rawfile text .env '$text'",
      'yq config/secrets.yml',
      'yq eval .password config/secrets.yml',
      'gron config/credentials.json',
    ],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ['yq -n \'load_str(".env")\'', "mlr --prepipe 'rm -rf ~' cat notes.txt"],
    allow: ['mlr --prepipe gunzip cat notes.txt'],
  });
});
