import fs from 'node:fs';
import path from 'node:path';

const PACKAGE_FOLDER = /(?:^|:)([^:]*node_modules\/(?:@[^/]+\/)?[^/]+)/;
const LICENSE_FILE = /^(licen[cs]e|notice|copying|third-?party)/i;

/** The licence of the program in dist/vendor, which node-notifier starts on Windows. */
const VENDORED = { SnoreToast: 'snoreToast/LICENSE' };

function licenseTexts(folder) {
  const names = fs.readdirSync(folder).filter((name) => LICENSE_FILE.test(name));
  return names.map((name) => fs.readFileSync(path.join(folder, name), 'utf8').trim());
}

function notice(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return [`${name} ${version} (${license})`, ...licenseTexts(folder)].join('\n\n');
}

/** Collects the licence of every package that has code in a bundle. */
export function writeThirdPartyLicenses(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((output) => Object.keys(output.inputs)),
  );
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[1] ?? []));
  const notices = [...new Set([...folders].map(notice))].sort();
  const vendored = Object.entries(VENDORED).map(
    ([name, file]) => `${name}\n\n${fs.readFileSync(`dist/vendor/${file}`, 'utf8').trim()}`,
  );
  const sections = ['Tool Guard includes the following software.', ...notices, ...vendored];
  fs.writeFileSync('THIRD_PARTY_LICENSES.txt', `${sections.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
