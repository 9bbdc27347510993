// npm runs this before it packs the project or installs it from a git URL.
import fs from 'node:fs';
import path from 'node:path';
import { build } from './provide.mjs';
import { ROOT } from './run.mjs';

build();

// Installing a git URL globally, npm links its temporary clone into place, unpacks through the link and then deletes
// the clone, which leaves a dangling command. A real folder in place of the link receives the files instead.
const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
for (const modules of isGitInstall && prefix ? ['lib/node_modules', 'node_modules'] : []) {
  const installed = path.join(prefix, modules, name);
  if (fs.existsSync(installed) && fs.realpathSync(installed) === fs.realpathSync(ROOT)) {
    fs.unlinkSync(installed);
    fs.mkdirSync(installed);
  }
}
