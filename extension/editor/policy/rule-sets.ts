import * as vscode from 'vscode';
import writeFileAtomic from 'write-file-atomic';
import { realPath } from '../../common/environment';
import { join } from '../../common/paths';
import { plainText } from '../../presentation/plain-text';
import { localize } from '../localize';
import { inform } from '../notifications/messages';
import type { RemoteGuard } from '../guard-thread';
import type { Documents } from '../documents';
import { pickWorkspace } from './folders';
import { confirmWhileReading, ROOM_FOR_QUESTION } from './question';

export async function exportRules(guard: RemoteGuard, home: string): Promise<void> {
  const workspace = await pickWorkspace(home);
  if (!workspace) return;
  const { text, waitsForTrust } = await guard.policies.ruleSet(workspace);
  const defaultUri = vscode.Uri.file(join(workspace, 'tool-guard-rules.json'));
  const title = localize({ en: 'Export Rules', zh: '导出规则' });
  const target = await vscode.window.showSaveDialog({ defaultUri, title, filters: { JSON: ['json'] } });
  if (!target) return;
  await writeFileAtomic(target.fsPath, text);
  const leftOut = waitsForTrust
    ? { en: ' The settings that wait for trust were left out.', zh: '等待信任的设置未包含在内。' }
    : { en: '', zh: '' };
  inform({
    en: `The rules were exported to ${target.fsPath}.${leftOut.en}`,
    zh: `规则已导出到 ${target.fsPath}。${leftOut.zh}`,
  });
}

function confirmImport(loosened: readonly string[], hasUnsavedEdits: boolean): Promise<boolean> {
  const count = loosened.length;
  const accept = {
    label: localize({ en: 'Import', zh: '导入' }),
    description:
      count > 0 ? localize({ en: `Settings that loosen the guard: ${count}`, zh: `放宽防护的设置：${count} 项` }) : '',
    detail: plainText(loosened.join('; ')) || undefined,
  };
  const title = hasUnsavedEdits
    ? {
        en: 'Make these changes, and save your unsaved edits with them?',
        zh: '要做这些更改，并同时保存你未保存的编辑吗？',
      }
    : { en: 'Make these changes to your user policy?', zh: '要对你的用户策略做这些更改吗？' };
  return confirmWhileReading(localize(title), localize({ en: 'Cancel', zh: '取消' }), accept);
}

function unsavedDocument(file: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => isDirty && uri.scheme === 'file' && realPath(uri.fsPath) === realPath(file),
  );
}

async function replaceAndSave(document: vscode.TextDocument, text: string): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if ((await vscode.workspace.applyEdit(edit)) && (await document.save())) return;
  throw new Error(localize({ en: `${document.fileName} could not be saved.`, zh: `无法保存 ${document.fileName}。` }));
}

export async function importRules(
  { policies, controls }: RemoteGuard,
  userFile: string,
  documents: Documents,
): Promise<void> {
  const title = localize({ en: 'Import Rules', zh: '导入规则' });
  const [source] =
    (await vscode.window.showOpenDialog({
      title,
      defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
      filters: { [localize({ en: 'Rule sets', zh: '规则集' })]: ['json', 'yaml', 'yml'] },
    })) ?? [];
  if (!source) return;
  const edited = unsavedDocument(userFile);
  const preview = await policies.previewImport(source.fsPath, edited?.getText());
  if (!preview)
    return inform({ en: 'Your policy already has all of these rules.', zh: '你的策略已包含所有这些规则。' });
  const { patch, saved, after, loosened } = preview;
  await documents.compare('policy.yaml', title, {
    before: ROOM_FOR_QUESTION + saved,
    after: ROOM_FOR_QUESTION + after,
  });
  if (!(await confirmImport(loosened, edited !== undefined))) return;
  // The human may have typed or saved while the question was open.
  const document = unsavedDocument(userFile);
  if (document) await replaceAndSave(document, await policies.patched(document.getText(), patch));
  else await policies.editUserPolicy(patch);
  const looser = loosened.join('; ');
  await controls.recordChange({
    en: `Imported rules from ${source.fsPath}${looser && `, which loosen the guard with ${looser}`}`,
    zh: `已从 ${source.fsPath} 导入规则${looser && `，其中放宽防护的有 ${looser}`}`,
  });
  await vscode.window.showTextDocument(document?.uri ?? vscode.Uri.file(userFile));
}
