import { baseName } from '../extension/common/paths';
import { visible } from '../extension/common/visible';
import { folderViews, liveSessions } from '../extension/editor/status';
import { shortId } from '../extension/editor/wording/format';
import type { Target } from '../extension/guard/controls';
import type { PolicyView, Snapshot } from '../extension/guard/snapshot';
import { localize } from './host';
import type { Choice } from './toolkit';

/** A folder or session whose level and rules the panel can show and change. */
export interface Subject extends Choice {
  target: Target;
  view: PolicyView;
}

export function subjectsOf(snapshot: Snapshot): Subject[] {
  const folders = folderViews(snapshot).map((view) => {
    const name = visible(baseName(view.workspace));
    const label = localize({ en: `Folder ${name}`, zh: `文件夹 ${name}` });
    return { value: view.workspace, label, target: { folder: view.workspace }, view };
  });
  const sessions = liveSessions(snapshot).map((view) => {
    const label = localize({ en: `Only session ${shortId(view.id)}`, zh: `仅会话 ${shortId(view.id)}` });
    return { value: view.key, label, target: { sessionKey: view.key }, view };
  });
  return [...folders, ...sessions];
}
