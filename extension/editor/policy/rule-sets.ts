import * as vscode from 'vscode';
import writeFileAtomic from 'write-file-atomic';
import { BUILT_INS } from '../../agents/profiles';
import { join } from '../../common/paths';
import { mountedRequest } from '../../agents/harness/install/profiles';
import { PolicyFileError, readPolicyText } from '../../policy/layer-file';
import { defaultPolicy, type PolicyPatch } from '../../policy/layers';
import { loosens } from '../../policy/loosening';
import { parsePolicy } from '../../policy/parse';
import { patchOf, settingsOf } from '../../policy/settings';
import { localize } from '../localize';
import { inform } from '../notifications/messages';
import type { Services } from '../services';
import { pickWorkspace } from './folders';
import { confirmWhileReading, ROOM_FOR_QUESTION } from './question';

const FILTERS = { JSON: ['json'] };

/** All that differs from the defaults for a folder, as it was written, in the format of a policy file. */
export async function exportRules(services: Services): Promise<void> {
  const { policies, environment } = services;
  const workspace = await pickWorkspace(services);
  if (!workspace) return;
  const { settings, untrusted, blocker } = policies.explain(mountedRequest({ workspace, environment }));
  if (blocker?.localized) throw new PolicyFileError(blocker.file, blocker.localized);
  const tightening = untrusted?.settings.filter((setting) => !untrusted.needTrust.includes(setting)) ?? [];
  const own = settings.filter(({ layer }) => layer !== 'default');
  const ruleSet = { version: 1, ...patchOf([...own, ...tightening]) };
  const defaultUri = vscode.Uri.file(join(workspace, 'tool-guard-rules.json'));
  const title = localize({ en: 'Export Rules', zh: '导出规则' });
  const target = await vscode.window.showSaveDialog({ defaultUri, title, filters: FILTERS });
  if (!target) return;
  await writeFileAtomic(target.fsPath, `${JSON.stringify(ruleSet, undefined, 2)}\n`);
  inform({ en: `The rules were exported to ${target.fsPath}.`, zh: `规则已导出到 ${target.fsPath}。` });
}

function readRuleSet(file: string): PolicyPatch {
  const { patch = {}, diagnostics } = parsePolicy(readPolicyText(file) ?? '', BUILT_INS);
  const fault = diagnostics.find(({ severity }) => severity !== 'warning');
  if (fault) throw new PolicyFileError(`${file}:${fault.line}`, fault.message);
  return patch;
}

function confirmImport({ environment }: Services, patch: PolicyPatch): Promise<boolean> {
  const defaults = defaultPolicy({ workspace: environment.home, environment });
  const count = settingsOf(patch).filter((setting) => loosens(setting, defaults)).length;

  const accept = {
    label: localize({ en: 'Import', zh: '导入' }),
    description:
      count > 0 ? localize({ en: `Settings that loosen the guard: ${count}`, zh: `放宽防护的设置：${count} 项` }) : '',
  };
  const title = localize({ en: 'Make these changes to your user policy?', zh: '要对你的用户策略做这些更改吗？' });
  return confirmWhileReading(title, localize({ en: 'Cancel', zh: '取消' }), accept);
}

export async function importRules(services: Services): Promise<void> {
  const { policies, documents } = services;
  const title = localize({ en: 'Import Rules', zh: '导入规则' });
  const [source] =
    (await vscode.window.showOpenDialog({
      title,
      defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
      filters: FILTERS,
    })) ?? [];
  if (!source) return;
  const patch = readRuleSet(source.fsPath);
  const { before, after } = policies.previewUserPolicy(patch);
  if (before === after)
    return inform({ en: 'Your policy already has all of these rules.', zh: '你的策略已包含所有这些规则。' });
  await documents.compare('policy.yaml', title, {
    before: ROOM_FOR_QUESTION + before,
    after: ROOM_FOR_QUESTION + after,
  });
  if (!(await confirmImport(services, patch))) return;
  policies.editUserPolicy(patch);
  await vscode.window.showTextDocument(vscode.Uri.file(policies.userFile));
}
