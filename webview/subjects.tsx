// A subject is a folder or session whose level and rules the panel can show and change.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LEVELS } from '../extension/common/decision';
import { baseName } from '../extension/common/paths';
import { visible } from '../extension/common/visible';
import { folderViews, liveSessions } from '../extension/presentation/views';
import { isLevelLocked } from '../extension/presentation/locks';
import { LEVEL_WORDS } from '../extension/presentation/names';
import type { PolicyView, Target } from '../extension/presentation/model';
import type { PanelState } from '../extension/presentation/panel-state';
import { localize, send } from './host';
import { type Choice, Dropdown } from './toolkit';

export interface Subject extends Choice {
  target: Target;
  view: PolicyView;
}

export function folderSubjects({ snapshot }: PanelState): Subject[] {
  return folderViews(snapshot).map((view) => {
    const name = baseName(view.workspace);
    const label = visible(localize({ en: `All sessions in ${name}`, zh: `${name} 中的所有会话` }));
    return { value: view.workspace, label, target: { folder: view.workspace }, view };
  });
}

export function sessionSubjects({ snapshot, chatNames }: PanelState): Subject[] {
  return liveSessions(snapshot).map((view) => {
    const name = chatNames[view.key];
    const label = visible(localize({ en: `Only ${name}`, zh: `仅 ${name}` }));
    return { value: view.key, label, target: { sessionKey: view.key }, view };
  });
}

/** The chosen subject, and the dropdown that chooses it if there is more than one. */
export function useSubject(subjects: Subject[]): [Subject | undefined, VNode | undefined] {
  const [chosen, choose] = useState<string>();
  const subject = subjects.find(({ value }) => value === chosen) ?? subjects[0];
  if (!subject || subjects.length === 1) return [subject, undefined];
  const label = localize({ en: 'Applies to', zh: '适用范围' });
  return [subject, <Dropdown label={label} choices={subjects} value={subject.value} onChange={choose} />];
}

// Buttons rather than radios: an arrow key must not lower the level in passing.
export function LevelSwitch({ subject: { target, view } }: { subject: Subject }): VNode {
  return (
    <div class="levels" role="group" aria-label={localize({ en: 'Security level', zh: '安全级别' })}>
      {LEVELS.map((level) => (
        <button
          key={level}
          type="button"
          disabled={isLevelLocked(view, level)}
          aria-pressed={level === view.level}
          title={localize(LEVEL_WORDS[level].description)}
          onClick={() => send({ type: 'change', target, change: { setting: 'level', level } })}
        >
          {localize(LEVEL_WORDS[level].name)}
        </button>
      ))}
    </div>
  );
}
