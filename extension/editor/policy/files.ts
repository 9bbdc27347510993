import fs from 'node:fs';
import * as vscode from 'vscode';
import personal from '../../../policies/personal.yaml';
import production from '../../../policies/production.yaml';
import team from '../../../policies/team.yaml';
import { join, parentOf } from '../../common/paths';
import { PROJECT_FILE } from '../../policy/locations';
import { localize } from '../localize';
import { pick, pickFolder } from '../commands/pick';
import type { Documents } from '../documents';
import type { RemoteGuard } from '../guard-thread';
import { pickWorkspace } from './folders';

const TEMPLATES = [
  {
    text: personal,
    name: { en: 'Personal', zh: '个人' },
    about: {
      en: "Fewer prompts: build output and the agent's own files are disposable",
      zh: '减少询问：构建产物和智能体自己的文件可随意丢弃',
    },
  },
  {
    text: team,
    name: { en: 'Team', zh: '团队' },
    about: { en: 'Asks before a push or a change to CI, and never publishes', zh: '推送或修改 CI 前询问，且禁止发布' },
  },
  {
    text: production,
    name: { en: 'Production', zh: '生产' },
    about: { en: 'Strict, with no network and a kept audit log', zh: '严格级别，禁止联网，并保留审计日志' },
  },
];

const NEW_USER_POLICY = {
  en: '# Your Tool Guard policy for every project. Write only what you want to change; Ctrl+Space lists the keys.\nversion: 1\n',
  zh: '# 适用于所有项目的 Tool Guard 策略。只需写出要更改的内容；按 Ctrl+Space 可列出所有键。\nversion: 1\n',
};

async function open(file: string): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
}

export async function createProjectPolicy(guard: RemoteGuard): Promise<void> {
  const folder = (await pickFolder(guard))?.workspace;
  if (!folder) return;
  const file = join(folder, PROJECT_FILE);
  if (!fs.existsSync(file)) {
    const options = TEMPLATES.map(({ name, about, text }) => ({
      value: text,
      label: localize(name),
      detail: localize(about),
    }));
    const template = await pick({ en: 'Choose a template', zh: '选择模板' }, options);
    if (!template) return;
    fs.writeFileSync(file, template, { flag: 'wx' });
  }
  await open(file);
}

export async function openUserPolicy(file: string): Promise<void> {
  fs.mkdirSync(parentOf(file), { recursive: true, mode: 0o700 });
  if (!fs.existsSync(file)) fs.writeFileSync(file, localize(NEW_USER_POLICY), { flag: 'wx', mode: 0o600 });
  await open(file);
}

export async function showEffectivePolicy(guard: RemoteGuard, home: string, documents: Documents): Promise<void> {
  const workspace = await pickWorkspace(home);
  if (!workspace) return;
  const text = await guard.policies.describe(workspace);
  await documents.show(localize({ en: 'Effective Policy.yaml', zh: '生效策略.yaml' }), text);
}
