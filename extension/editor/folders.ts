import * as vscode from 'vscode';
import { realPath } from '../common/environment';

/** The window's folders: real, portable paths. */
export function windowFolders(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => realPath(uri.fsPath));
}
