import fs from 'node:fs/promises';
import { baseName } from '../../common/paths';
import { oneLine } from '../../common/visible';
import type { Card } from '../../guard/approvals/card';
import { LARGEST_DIFF } from '../../guard/approvals/proposed-change';
import type { Guard } from '../../guard/guard';
import type { Documents } from '../documents';
import { localize } from '../localize';
import { warn } from '../notifications/messages';

/** Opens what an overwrite or edit would change. The file is read only now, because the human has asked to see it. */
export async function showDiff(
  guard: Guard,
  documents: Documents,
  { id, diffPath }: Card,
  settled: AbortSignal,
): Promise<void> {
  if (!diffPath) return;
  const stats = await fs.stat(diffPath).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (stats && (!stats.isFile() || stats.size > LARGEST_DIFF)) {
    return warn({ en: 'Only a regular file of up to 1 MiB can be compared.', zh: '只能比较不超过 1 MiB 的普通文件。' });
  }
  const texts = guard.diff(id, stats ? await fs.readFile(diffPath, 'utf8') : '');
  if (!texts) return warn({ en: 'There is no change to show any more.', zh: '已没有可显示的更改。' });
  const name = oneLine(baseName(diffPath));
  await documents.compare(
    name,
    localize({ en: `${name} (proposed change)`, zh: `${name}（待审批的更改）` }),
    texts,
    settled,
  );
}
