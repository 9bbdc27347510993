// A mocha suite that runs inside VS Code's extension host.
import assert from 'node:assert/strict';
import path from 'node:path';
import Mocha from 'mocha';
import * as vscode from 'vscode';
import { connectToWindow } from './plugin-stand-in';

const extension = vscode.extensions.getExtension('tool-guard.dsh-plugin-tool-guard')!;
const workspace = vscode.workspace.workspaceFolders![0].uri.fsPath;
let plugin: Awaited<ReturnType<typeof connectToWindow>>;
const mayReadSecret = async () => (await plugin.check('read', { file_path: '.env' })).allowed;

const TESTS: Record<string, () => Promise<void>> = {
  async "the window's folders are published for plugins"() {
    assert.deepEqual(plugin.folders, [workspace]);
  },

  async 'every command in the manifest is registered'() {
    const declared = extension.packageJSON.contributes.commands.map(({ command }: any) => command);
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      declared.filter((command: string) => !registered.includes(command)),
      [],
    );
  },

  async 'calls are judged across the bridge'() {
    assert.equal((await plugin.check('bash', { command: 'ls' })).allowed, true);
    assert.equal(await mayReadSecret(), false);
  },

  async 'the grammar of each language loads'() {
    for (const [tool, harmless, secret] of [
      ['bash', 'python3 -c "print(1)"', `python3 -c "print(open('.' + 'env').read())"`],
      ['bash', 'node -e "console.log(1)"', `node -e "console.log(fs.readFileSync('.' + 'env'))"`],
      ['pwsh', 'Get-ChildItem', 'Get-Content .env'],
    ]) {
      assert.equal((await plugin.check(tool, { command: harmless })).allowed, true);
      assert.match(JSON.stringify(await plugin.check(tool, { command: secret })), /sensitiveFiles/);
    }
  },

  async 'no command loosens the guard through its arguments'() {
    for (const [command, argument] of [
      ['setLevel', 'loose'],
      ['pause', 10],
      ['allowForAWhile', 'sensitiveFiles'],
    ]) {
      let hasEnded = false;
      void vscode.commands.executeCommand(`toolGuard.${command}`, argument).then(() => (hasEnded = true));
      while (!hasEnded) await vscode.commands.executeCommand('workbench.action.closeQuickOpen');
      assert.equal(await mayReadSecret(), false);
    }
  },

  // VS Code refuses to show a modal under test.
  async 'a call is refused if its prompt cannot be shown'() {
    assert.equal((await plugin.check('bash', { command: 'rm -r docs' })).allowed, false);
  },
};

export async function run(): Promise<void> {
  await extension.activate();
  plugin = await connectToWindow();
  const output = path.join(workspace, 'results.json');
  const mocha = new Mocha({ timeout: 60_000, reporter: 'json', reporterOptions: { output } });
  for (const [title, body] of Object.entries(TESTS)) mocha.suite.addTest(new Mocha.Test(title, body));
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  plugin.close();
  if (failures > 0) throw new Error(`${failures} failed.`);
}
