import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

describe('a program without an entry may load a secret by a well-known option', () => {
  verdictTable({
    allow: [
      'uvicorn app:app --env-file .env --ssl-keyfile certs/server.pem',
      'gunicorn --certfile=certs/server.pem app',
      'some-client --private-key ~/.ssh/id_ed25519 status',
      'eslint --ignore-pattern .env .',
    ],
    urgent: ['some-uploader --file .env', 'some-uploader --env-file=.env.example .env'],
  });
});
