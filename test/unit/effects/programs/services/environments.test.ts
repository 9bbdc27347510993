import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('environment managers run the command they are given', () => {
  verdictTable({
    urgent: [
      'uv run --with psycopg manage.py flush',
      'uv run -m alembic downgrade base',
      'uvx --from awscli aws s3 rm s3://app/a',
      'pipx run alembic==1.13 downgrade base',
      'poetry run alembic downgrade base',
      'conda run -n app dropdb app',
      'dotenv -e .env -- prisma migrate reset',
      'dotenv run dropdb app',
      'direnv exec . dropdb app',
      'mise exec node@20 -- dropdb app',
    ],
    reject: ['uv run python -c "print(open(\'.env\').read())"', 'dotenv list'],
    allow: ['uv run --env-file .env pytest -x', 'dotenv -e .env -- npm test', 'poetry install && conda env list'],
  });
});

describe('well-known initialisers may be evaluated', () => {
  verdictTable({
    allow: [
      'eval "$(conda shell.bash hook)"',
      'eval "$(pyenv init -)" && eval "$(rbenv init - bash)"',
      'eval "$(fnm env --use-on-cd)"',
      'eval "$(direnv hook bash)"',
      'eval "$(/opt/homebrew/bin/brew shellenv)"',
      'eval "$(minikube -p app docker-env)"',
      'eval "$(gh completion -s bash)"',
    ],
    approve: ['eval "$(conda list)"'],
  });
});

describe('clearing a virtual environment deletes its folder', () => {
  verdictTable({
    approve: ['uv venv --clear src', 'virtualenv --clear src'],
    allow: ['uv venv --python 3.12', 'uv venv --clear .venv'],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: [
      'uv --directory .. run rm -rf app',
      "env-cmd --use-shell 'rm -rf ~'",
      'dotenvx keypair',
      'cargo install --root /etc x',
    ],
    approve: [
      'uv pip compile in.txt -o ~/.bashrc',
      'pip install --log ~/.bashrc a',
      'pip wheel -w /etc/x a',
      'cargo clean --target-dir src',
      'skopeo delete docker://registry.example.com/a:1',
      'buildah manifest push a docker://registry.example.com/b',
      'uv export -o /etc/x',
    ],
    allow: ['uv pip compile requirements.in -o requirements.txt', 'uv export -o requirements.txt'],
  });
});
