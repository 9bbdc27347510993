import * as vscode from 'vscode';
import { AGENTS } from '../../agents/profiles';
import { visible } from '../../common/visible';
import { nodeFileSystem } from '../../effects/disk/file-system';
import { EMPTY_MEMORY } from '../../effects/core/memory';
import { mountedRequest } from '../../agents/harness/install/profiles';
import { explain } from '../../explain/explain';
import { judge } from '../../rules/judge';
import { language, localize } from '../localize';
import type { Environment } from '../../common/environment';
import type { PolicyStore } from '../../policy/store';
import type { Documents } from '../documents';
import type { Feed } from '../feed';
import { pickFolder } from './pick';

export async function explainCommand(
  feed: Feed,
  policies: PolicyStore,
  environment: Environment,
  documents: Documents,
): Promise<void> {
  const workspace = feed.folders.length > 0 ? (await pickFolder({ feed }))?.workspace : environment.home;
  if (!workspace) return;
  const command = await vscode.window.showInputBox({
    title: 'Tool Guard',
    prompt: localize({ en: 'A command to explain. It is not run.', zh: '要解释的命令，它不会被运行。' }),
    placeHolder: 'git reset --hard',
  });
  if (!command) return;
  const tool = environment.platform === 'win32' ? 'pwsh' : 'bash';
  const policy = policies.resolve(mountedRequest({ workspace, environment }));
  const situation = {
    agent: AGENTS[0],
    agents: AGENTS,
    environment,
    fileSystem: nodeFileSystem,
    memory: EMPTY_MEMORY,
    policy,
  };
  const lines = explain(await judge({ tool, args: { command }, workspace }, situation), language);
  const name = localize({ en: 'Explanation.txt', zh: '解释.txt' });
  await documents.show(name, [`$ ${visible(command)}`, '', ...lines, ''].join('\n'));
}
