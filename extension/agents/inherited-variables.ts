// What a Guard is told of the variables that the agent was started with. It is never a secret.
import fs from 'node:fs';
import { INHERITED_DATABASE } from '../common/environment';
import { isSecretFileName, isSecretName } from '../secrets/names';

/** The path of a file that is likely to be sensitive. The policy decides whether it is. */
const SENSITIVE_PATH =
  /^(?:[\w .~:/\\-]{0,300}[/\\])?(?:\.env(?:rc|\.[\w.]+)?|[\w-]+\.(?:env|pem|key|tfvars)|id_(?:rsa|dsa|ecdsa|ed25519)|credentials(?:\.json)?|secrets\.(?:ya?ml|json|toml))$/;
/** These name lists of public certificates. */
const CERTIFICATES = /CERT|(?:^|_)CA(?:_|INFO|FILE|$)/;
const DATABASE_URLS = ['DATABASE_URL', 'DB_URL', 'POSTGRES_URL', 'MYSQL_URL', 'MONGODB_URI', 'MONGO_URI', 'MONGO_URL'];

/** The variables that name a sensitive file, so that `cat "$FILE"` is judged by that file, and the database in use. */
export function inheritedVariables(variables: NodeJS.ProcessEnv): Record<string, string> {
  const shared: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(variables)) {
    if (namesSensitiveFile(name, value)) shared[name] = value;
  }
  const url = DATABASE_URLS.map((name) => variables[name]).find(Boolean);
  const database = url === undefined ? undefined : withoutCredentials(url);
  if (database) shared[INHERITED_DATABASE] = database;
  return shared;
}

function namesSensitiveFile(name: string, value: string): boolean {
  if (!/[./\\]/.test(value) || !SENSITIVE_PATH.test(value) || CERTIFICATES.test(name)) return false;
  // A variable such as `KUBECONFIG` is judged by its name alone, so its value is not needed.
  if (isSecretFileName(name)) return false;
  // A password, a URL or a command such as `sshpass -p … ssh -i id_rsa` can end like a path, but is no file.
  const mayHoldSecret = isSecretName(name) || /[\s:]/.test(value.replace(/^[A-Za-z]:/, ''));
  return !mayHoldSecret || fs.existsSync(value);
}

/** Undefined if the URL is so malformed that part of a password could be taken for the host. */
function withoutCredentials(url: string): string | undefined {
  const [, scheme, place] =
    /^([\w+]+:\/\/)(?:[^@/?;]*@)?([\w.-]+(?::\d{1,5})?(?:,[\w.-]+(?::\d{1,5})?)*(?:\/[\w-]*)?)(?:\?[^@]*)?$/.exec(
      url,
    ) ?? [];
  return scheme && place && scheme + place;
}
