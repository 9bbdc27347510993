import type { Environment } from '../common/environment';
import type { Localized } from '../common/localized';
import { parentOf } from '../common/paths';
import { oneLine } from '../common/visible';
import { anchorSettings } from '../policy/anchor';
import type { UntrustedFile } from '../policy/explanation';
import { describeSetting } from '../policy/settings';

export function trustWouldMatter({ needTrust, replaces }: UntrustedFile): boolean {
  return needTrust.length + replaces.length > 0;
}

/** For the log. */
export function trustRecord({ file, needTrust }: UntrustedFile): Localized {
  const settings = needTrust.map(describeSetting).join('; ');
  return {
    en: `Trusted ${file}${settings && `, with ${settings}`}`,
    zh: `已信任 ${file}${settings && `，包括 ${settings}`}`,
  };
}

/** What the human reads before trusting a file, in the editor and in a terminal alike. */
export function trustReview({ file, needTrust, replaces }: UntrustedFile, environment: Environment): Localized {
  // A harmless-looking folder may be a link, so the whitelist is shown by real path.
  const settings = needTrust
    .flatMap((it) =>
      it.path[1] === 'pathWhitelist' ? anchorSettings([it], { folder: parentOf(file), environment }) : it,
    )
    .map(describeSetting);
  const text = (lead: string, replaced: string, end: string): string => {
    const lines = [...settings, ...replaces.map((outer) => `${outer} ${replaced}`)].map((line) => `• ${oneLine(line)}`);
    return `${oneLine(file)}\n\n${lead}\n${lines.join('\n')}\n\n${end}`;
  };
  return {
    en: text(
      'Trusting it puts these into effect:',
      'no longer applies here',
      'The trust ends when the file changes what it loosens.',
    ),
    zh: text('信任后，以下内容将生效：', '在此处不再生效', '文件所放宽的内容一旦更改，信任即失效。'),
  };
}
