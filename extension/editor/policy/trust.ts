import * as vscode from 'vscode';
import { realPath } from '../../common/environment';
import { baseName, parentOf } from '../../common/paths';
import { NOTHING_TO_TRUST, TRUST_QUESTION } from '../../presentation/trust-texts';
import { PROJECT_FILE } from '../../policy/locations';
import { localize } from '../localize';
import { windowFolders } from '../folders';
import { confirm, inform, reportingErrors } from '../notifications/messages';
import type { TrustOffer } from '../../window/policy-actions';
import type { GuardThread } from '../guard-thread';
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
    private readonly thread: GuardThread,
    private readonly documents: Documents,
    /** Remembers what the human has declined. */
    private readonly answers: vscode.Memento,
  ) {}

  /** By folder. */
  private untrustedFiles(): Promise<Map<string, TrustOffer>> {
    return this.thread.guard.policies.trustOffers(workspacesInSight());
  }

  private async reviewInEditor(text: string): Promise<boolean> {
    await this.documents.show(
      localize({ en: 'What trust would change', zh: '信任后的变化' }),
      ROOM_FOR_QUESTION + text,
    );
    return confirmWhileReading(localize(TRUST_QUESTION), localize(KEEP), { label: localize(TRUST) });
  }

  /** Trust goes to the content that was shown, whatever the file holds by the time of the answer. */
  private async review(untrusted: TrustOffer): Promise<void> {
    const { file, fingerprint, review } = untrusted;
    const detail = localize(review);
    const isTrusted =
      detail.split('\n').length > MODAL_LINES || detail.length > MODAL_CHARACTERS
        ? await this.reviewInEditor(detail)
        : await confirm(TRUST_QUESTION, detail, { no: KEEP, yes: TRUST });
    if (!isTrusted) return this.answers.update(`declined ${file}`, fingerprint);
    await this.thread.guard.policies.trust(untrusted);
  }

  /** A quick fix names the file's folder. */
  async reviewOnRequest(namedFolder: unknown): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      return inform({
        en: 'A policy cannot be trusted in Restricted Mode. Trust the workspace first.',
        zh: '受限模式下无法信任策略，请先信任此工作区。',
      });
    }
    const files = await this.untrustedFiles();
    if (files.size === 0) return inform(NOTHING_TO_TRUST);
    const untrusted = files.get(String(namedFolder)) ?? files.get((await pickAmong([...files.keys()])) ?? '');
    if (untrusted) await this.review(untrusted);
  }

  private async offerReview(untrusted: TrustOffer): Promise<void> {
    const project = baseName(parentOf(untrusted.file));
    const message = localize({
      en: `The Tool Guard policy of ${project} has settings that count only once you trust it. Until then it can only tighten the guard.`,
      zh: `${project} 的 Tool Guard 策略中有些设置需要你信任后才会生效。在此之前，它只能收紧防护。`,
    });
    if (!(await vscode.window.showWarningMessage(plainText(message), localize({ en: 'Review', zh: '查看' })))) return;
    // The toast may be older than the file.
    const current = (await this.untrustedFiles()).get(parentOf(untrusted.file));
    if (current) await this.review(current);
  }

  /** Offers a review once for each set of loosening settings, and never in Restricted Mode. */
  watch(log: vscode.LogOutputChannel): vscode.Disposable {
    const offered = new Map<string, string>();

    const offerNew = async (): Promise<void> => {
      const files = await this.untrustedFiles();
      if (!vscode.workspace.isTrusted) return;
      for (const untrusted of files.values()) {
        const { file, fingerprint, needTrust } = untrusted;
        const isKnown = [offered.get(file), this.answers.get(`declined ${file}`)].includes(fingerprint);
        if (isKnown || needTrust.length === 0) continue;
        offered.set(file, fingerprint);
        void reportingErrors(log, () => this.offerReview(untrusted));
      }
    };
    const look = (): void => void offerNew().catch((error: Error) => log.warn(error.message));

    return vscode.Disposable.from(
      this.thread.on('policiesChanged', look),
      vscode.workspace.onDidGrantWorkspaceTrust(look),
      vscode.workspace.onDidChangeWorkspaceFolders(look),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => baseName(uri.path) === PROJECT_FILE && look()),
    );
  }
}
