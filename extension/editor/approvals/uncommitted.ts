import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { realPath } from '../../common/environment';
import type { Card } from '../../guard/approvals/card';
import { type Change, filesAtStake } from './at-stake';

// The part of the API of VS Code's git extension (extensions/git/src/api/git.d.ts) that is used here.
interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): { getRepository(uri: vscode.Uri): Repository | null };
}
interface Repository {
  rootUri: vscode.Uri;
  status(): Promise<void>;
  state: Record<'indexChanges' | 'workingTreeChanges' | 'untrackedChanges', { uri: vscode.Uri; status: number }[]>;
}
const UNTRACKED = 7;

/** A prompt does not wait longer for git. */
const PATIENCE_MS = 3000;

const lookups = new WeakMap<Card['discards'], Promise<string[] | undefined>>();

/** The files that a git discard would lose. Undefined if the card has none, or git cannot tell in time. */
export function uncommittedFiles({ discards }: Card): Promise<string[] | undefined> {
  if (discards.length === 0) return Promise.resolve(undefined);
  const lookup =
    lookups.get(discards) ?? Promise.race([lookUp(discards).catch(() => undefined), sleep(PATIENCE_MS, undefined)]);
  lookups.set(discards, lookup);
  return lookup;
}

async function lookUp(discards: Card['discards']): Promise<string[] | undefined> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  if (!git?.enabled) return undefined;
  const files: string[][] = [];
  for (const discard of discards) {
    const repository = git.getAPI(1).getRepository(vscode.Uri.file(discard.folder));
    if (!repository) return undefined;
    await repository.status();
    files.push(filesAtStake(discard, changesIn(repository)));
  }
  return [...new Set(files.flat())];
}

function changesIn({ rootUri, state }: Repository): Change[] {
  const root = realPath(rootUri.fsPath);
  return [...state.indexChanges, ...state.workingTreeChanges, ...state.untrackedChanges].map(({ uri, status }) => ({
    path: root + uri.path.slice(rootUri.path.length),
    untracked: status === UNTRACKED,
  }));
}
