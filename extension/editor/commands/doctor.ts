import { type Check, diagnose } from '../../agents/doctor';
import type { Environment } from '../../common/environment';
import type { Localized } from '../../common/localized';
import type { PolicyStore } from '../../policy/store';
import type { Documents } from '../documents';
import { windowFolders } from '../feed';
import { localize } from '../localize';

const MARKS: Record<Check['status'], string> = { ok: '✓', warning: '!', error: '✗' };
const REPORT_NAME: Localized = { en: 'Tool Guard Doctor.txt', zh: 'Tool Guard 诊断.txt' };

export async function doctor(
  policies: PolicyStore,
  environment: Environment,
  version: string,
  documents: Documents,
): Promise<void> {
  const folders = windowFolders();
  const workspaces = folders.length > 0 ? folders : [environment.home];
  const checks = await diagnose({ environment, version, workspaces, policies });
  const paragraphs = checks.map(
    ({ status, summary, fix }) => `${MARKS[status]} ${localize(summary)}\n${fix ? `  ${localize(fix)}\n` : ''}`,
  );
  await documents.show(localize(REPORT_NAME), paragraphs.join('\n'));
}
