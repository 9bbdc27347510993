// What a Guard is told of the variables that the agent was started with. It is never a secret.
import { INHERITED_DATABASE } from '../common/environment';
import { isSecretFileName } from '../secrets/names';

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
    // A name such as `KUBECONFIG` tells enough, and handing such a variable to a program asks nothing.
    if (/[./\\]/.test(value) && SENSITIVE_PATH.test(value) && !isSecretFileName(name) && !CERTIFICATES.test(name))
      shared[name] = value;
  }
  const url = DATABASE_URLS.map((name) => variables[name]).find(Boolean);
  const database = url === undefined ? undefined : withoutCredentials(url);
  if (database) shared[INHERITED_DATABASE] = database;
  return shared;
}

/** Undefined if the URL has an `@` in any other place, where part of a password could be taken for the host. */
function withoutCredentials(url: string): string | undefined {
  const [, scheme, place] = /^([\w+]+:\/\/)(?:[^@/?;]*@)?([\w.:,-]+(?:\/[\w-]*)?)(?:\?[^@]*)?$/.exec(url) ?? [];
  return scheme && place && scheme + place;
}
