import * as vscode from 'vscode';
import { realPath } from '../../common/environment';
import { baseName, parentOf } from '../../common/paths';
import { oneLine } from '../../common/visible';
import { mountedRequest } from '../../agents/harness/install/profiles';
import { anchorSettings } from '../../policy/anchor';
import { digestOf } from '../../policy/formats';
import { describeSetting } from '../../policy/settings';
import type { Explanation } from '../../policy/stack';
import { PROJECT_FILE } from '../../policy/store';
import { localize } from '../localize';
import { windowFolders } from '../feed';
import { confirm, inform, reportingErrors } from '../notifications/messages';
import type { Services } from '../services';
import { plainText } from '../../presentation/plain-text';
import { pickAmong } from './folders';
import { confirmWhileReading, ROOM_FOR_QUESTION } from './question';

type UntrustedFile = NonNullable<Explanation['untrusted']>;

/** A modal has room for this much. A longer list is read in an editor first. */
const MODAL_LINES = 14;
const MODAL_CHARACTERS = 1200;

const QUESTION = { en: "Let this project's policy loosen the guard?", zh: '允许此项目的策略放宽防护吗？' };
const KEEP = { en: 'Keep Untrusted', zh: '保持不信任' };
const TRUST = { en: 'Trust', zh: '信任' };

/** For the window's folders and for the project files in them that are open, by folder. */
function untrustedFiles({ policies, environment }: Services): Map<string, UntrustedFile> {
  const openFolders = vscode.workspace.textDocuments
    .filter(
      ({ uri }) =>
        uri.scheme === 'file' && baseName(uri.path) === PROJECT_FILE && vscode.workspace.getWorkspaceFolder(uri),
    )
    .map(({ uri }) => realPath(vscode.Uri.joinPath(uri, '..').fsPath));
  const files = [...windowFolders(), ...openFolders].flatMap(
    (workspace) => policies.explain(mountedRequest({ workspace, environment })).untrusted ?? [],
  );
  return new Map(files.map((untrusted) => [parentOf(untrusted.file), untrusted]));
}

function consequences({ environment }: Services, { file, needTrust, replaces }: UntrustedFile): string[] {
  // A harmless-looking folder may be a link, so the whitelist is shown by real path.
  const settings = needTrust.flatMap((setting) =>
    setting.path[1] === 'pathWhitelist' ? anchorSettings([setting], { folder: parentOf(file), environment }) : setting,
  );
  const replaced = replaces.map((file) =>
    localize({ en: `${file} no longer applies here`, zh: `${file} 在此处不再生效` }),
  );
  return [...settings.map(describeSetting), ...replaced].map((line) => `• ${oneLine(line)}`);
}

async function reviewInEditor({ documents }: Services, text: string): Promise<boolean> {
  await documents.show(localize({ en: 'What trust would change', zh: '信任后的变化' }), ROOM_FOR_QUESTION + text);
  return confirmWhileReading(localize(QUESTION), localize(KEEP), { label: localize(TRUST) });
}

/** Trust goes to the content that was shown, whatever the file holds by the time of the answer. */
async function review(services: Services, untrusted: UntrustedFile): Promise<void> {
  const { file, content } = untrusted;
  const lines = consequences(services, untrusted);
  const lead = localize({ en: 'Trusting it puts these into effect:', zh: '信任后，以下内容将生效：' });
  const end = localize({ en: 'Any change to the file ends the trust.', zh: '文件一旦更改，信任即失效。' });
  const detail = `${oneLine(file)}\n\n${lead}\n${lines.join('\n')}\n\n${end}`;
  const isTrusted =
    lines.length > MODAL_LINES || detail.length > MODAL_CHARACTERS
      ? await reviewInEditor(services, detail)
      : await confirm(QUESTION, detail, { no: KEEP, yes: TRUST });
  if (isTrusted) services.policies.trust(file, content);
  else await services.context.workspaceState.update(`declined ${file}`, digestOf(content));
}

export async function trustProjectPolicy(services: Services): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    return inform({
      en: 'A policy cannot be trusted in Restricted Mode. Trust the workspace first.',
      zh: '受限模式下无法信任策略，请先信任此工作区。',
    });
  }
  const files = new Map(
    [...untrustedFiles(services)].filter(([, untrusted]) => consequences(services, untrusted).length > 0),
  );
  if (files.size === 0) {
    return inform({
      en: 'No project policy is waiting for trust. What only tightens applies without it.',
      zh: '没有等待信任的项目策略。只收紧防护的设置无需信任即可生效。',
    });
  }
  const untrusted = files.get((await pickAmong([...files.keys()])) ?? '');
  if (untrusted) await review(services, untrusted);
}

async function offerReview(services: Services, untrusted: UntrustedFile): Promise<void> {
  const project = baseName(parentOf(untrusted.file));
  const message = localize({
    en: `The Tool Guard policy of ${project} has settings that count only once you trust it. Until then it can only tighten the guard.`,
    zh: `${project} 的 Tool Guard 策略中有些设置需要你信任后才会生效。在此之前，它只能收紧防护。`,
  });
  if (!(await vscode.window.showWarningMessage(plainText(message), localize({ en: 'Review', zh: '查看' })))) return;
  // The toast may be older than the file.
  const current = untrustedFiles(services).get(parentOf(untrusted.file));
  if (current) await review(services, current);
}

/** Offers a review once for each content that needs trust, and never in Restricted Mode. */
export function watchForUntrustedFiles(services: Services): void {
  const { context, policies } = services;
  const offered = new Map<string, string>();

  function look(): void {
    if (!vscode.workspace.isTrusted) return;
    for (const untrusted of untrustedFiles(services).values()) {
      const digest = digestOf(untrusted.content);
      const isKnown = [offered.get(untrusted.file), context.workspaceState.get(`declined ${untrusted.file}`)].includes(
        digest,
      );
      if (isKnown || untrusted.needTrust.length === 0) continue;
      offered.set(untrusted.file, digest);
      void reportingErrors(services.log, () => offerReview(services, untrusted));
    }
  }

  const afterActivation = setTimeout(look);
  context.subscriptions.push(
    { dispose: () => clearTimeout(afterActivation) },
    { dispose: policies.onChange(look) },
    vscode.workspace.onDidGrantWorkspaceTrust(look),
    vscode.workspace.onDidChangeWorkspaceFolders(look),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => baseName(uri.path) === PROJECT_FILE && look()),
  );
}
