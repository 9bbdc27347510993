import * as vscode from 'vscode';
import { type Environment, realPath } from '../../common/environment';
import { baseName, parentOf } from '../../common/paths';
import { mountedRequest } from '../../agents/harness/install/profiles';
import {
  NOTHING_TO_TRUST,
  TRUST_QUESTION,
  trustRecord,
  trustReview,
  trustWouldMatter,
} from '../../explain/trust-review';
import type { UntrustedFile } from '../../policy/explanation';
import { PROJECT_FILE } from '../../policy/locations';
import { fingerprintOf } from '../../policy/trust';
import { localize } from '../localize';
import { windowFolders } from '../feed';
import { confirm, inform, reportingErrors } from '../notifications/messages';
import type { Controls } from '../../guard/controls';
import type { PolicyStore } from '../../policy/store';
import type { Documents } from '../documents';
import { plainText } from '../../presentation/plain-text';
import { pickAmong } from './folders';
import { confirmWhileReading, ROOM_FOR_QUESTION } from './question';

/** A modal has room for this much. A longer list is read in an editor first. */
const MODAL_LINES = 19;
const MODAL_CHARACTERS = 1200;

const KEEP = { en: 'Keep Untrusted', zh: '保持不信任' };
const TRUST = { en: 'Trust', zh: '信任' };

/** The window's folders, and those of the project files in them that are open. */
function workspacesInSight(): string[] {
  const openFolders = vscode.workspace.textDocuments
    .filter(
      ({ uri }) =>
        uri.scheme === 'file' && baseName(uri.path) === PROJECT_FILE && vscode.workspace.getWorkspaceFolder(uri),
    )
    .map(({ uri }) => realPath(vscode.Uri.joinPath(uri, '..').fsPath));
  return [...windowFolders(), ...openFolders];
}

/** Asks the human whether a project's policy may loosen the guard. */
export class TrustPrompts {
  constructor(
    private readonly policies: PolicyStore,
    private readonly environment: Environment,
    private readonly controls: Controls,
    private readonly documents: Documents,
    /** Remembers what the human has declined. */
    private readonly answers: vscode.Memento,
  ) {}

  /** By folder. */
  private untrustedFiles(): Map<string, UntrustedFile> {
    const { policies, environment } = this;
    const files = workspacesInSight().flatMap(
      (workspace) => policies.explain(mountedRequest({ workspace, environment })).untrusted ?? [],
    );
    return new Map(files.map((untrusted) => [parentOf(untrusted.file), untrusted]));
  }

  private async reviewInEditor(text: string): Promise<boolean> {
    await this.documents.show(
      localize({ en: 'What trust would change', zh: '信任后的变化' }),
      ROOM_FOR_QUESTION + text,
    );
    return confirmWhileReading(localize(TRUST_QUESTION), localize(KEEP), { label: localize(TRUST) });
  }

  /** Trust goes to the content that was shown, whatever the file holds by the time of the answer. */
  private async review(untrusted: UntrustedFile): Promise<void> {
    const { file, content } = untrusted;
    const detail = localize(trustReview(untrusted, this.environment));
    const isTrusted =
      detail.split('\n').length > MODAL_LINES || detail.length > MODAL_CHARACTERS
        ? await this.reviewInEditor(detail)
        : await confirm(TRUST_QUESTION, detail, { no: KEEP, yes: TRUST });
    if (!isTrusted) return this.answers.update(`declined ${file}`, fingerprintOf(untrusted));
    this.policies.trust(file, content);
    this.controls.recordChange(trustRecord(untrusted), parentOf(file));
  }

  /** A quick fix names the file's folder. */
  async reviewOnRequest(namedFolder: unknown): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      return inform({
        en: 'A policy cannot be trusted in Restricted Mode. Trust the workspace first.',
        zh: '受限模式下无法信任策略，请先信任此工作区。',
      });
    }
    const files = new Map([...this.untrustedFiles()].filter(([, untrusted]) => trustWouldMatter(untrusted)));
    if (files.size === 0) return inform(NOTHING_TO_TRUST);
    const untrusted = files.get(String(namedFolder)) ?? files.get((await pickAmong([...files.keys()])) ?? '');
    if (untrusted) await this.review(untrusted);
  }

  private async offerReview(untrusted: UntrustedFile): Promise<void> {
    const project = baseName(parentOf(untrusted.file));
    const message = localize({
      en: `The Tool Guard policy of ${project} has settings that count only once you trust it. Until then it can only tighten the guard.`,
      zh: `${project} 的 Tool Guard 策略中有些设置需要你信任后才会生效。在此之前，它只能收紧防护。`,
    });
    if (!(await vscode.window.showWarningMessage(plainText(message), localize({ en: 'Review', zh: '查看' })))) return;
    // The toast may be older than the file.
    const current = this.untrustedFiles().get(parentOf(untrusted.file));
    if (current) await this.review(current);
  }

  /** Offers a review once for each set of loosening settings, and never in Restricted Mode. */
  watch(log: vscode.LogOutputChannel): vscode.Disposable {
    const { policies, environment } = this;
    const offered = new Map<string, string>();

    const look = (): void => {
      if (!vscode.workspace.isTrusted) return;
      for (const untrusted of this.untrustedFiles().values()) {
        const digest = fingerprintOf(untrusted);
        const isKnown = [offered.get(untrusted.file), this.answers.get(`declined ${untrusted.file}`)].includes(digest);
        if (isKnown || untrusted.needTrust.length === 0) continue;
        offered.set(untrusted.file, digest);
        void reportingErrors(log, () => this.offerReview(untrusted));
      }
    };

    const afterActivation = setTimeout(() => {
      look();
      void reportingErrors(log, () => {
        for (const workspace of windowFolders()) policies.upgradeTrust({ workspace, environment });
      });
    });
    return vscode.Disposable.from(
      { dispose: policies.keepWatching(workspacesInSight) },
      { dispose: () => clearTimeout(afterActivation) },
      { dispose: policies.onChange(look) },
      vscode.workspace.onDidGrantWorkspaceTrust(look),
      vscode.workspace.onDidChangeWorkspaceFolders(look),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => baseName(uri.path) === PROJECT_FILE && look()),
    );
  }
}
