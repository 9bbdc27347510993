import type * as vscode from 'vscode';
import type { Environment } from '../common/environment';
import type { Guard } from '../guard/guard';
import type { PolicyStore } from '../policy/store';
import type { Documents } from './documents';
import type { Feed } from './feed';

/** What the parts of the extension share. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  version: string;
  environment: Environment;
  policies: PolicyStore;
  guard: Guard;
  feed: Feed;
  documents: Documents;
}
