import { mountedRequest } from '../agents/harness/install/profiles';
import { BUILT_INS } from '../agents/profiles';
import type { Localized } from '../common/localized';
import { join, parentOf } from '../common/paths';
import { trustRecord, trustReview, trustWouldMatter } from '../explain/trust-review';
import type { Controls } from '../guard/controls';
import type { Explanation, UntrustedFile } from '../policy/explanation';
import { readPolicyText } from '../policy/layer-file';
import { describeExplanation } from '../policy/report';
import { loosenedBetween, readRuleSet, ruleSetText } from '../policy/rule-set';
import type { PolicyPatch } from '../policy/schema';
import { describeSetting, settingsOf } from '../policy/settings';
import type { PolicyStore } from '../policy/store';
import { fingerprintOf } from '../policy/trust';
import type { WindowSetup } from './channel';

/** A project file whose trust would change something. */
export interface TrustOffer extends UntrustedFile {
  /** It changes only when the file loosens other things. */
  fingerprint: string;
  review: Localized;
}

export interface ImportPreview {
  patch: PolicyPatch;
  /** The user's policy as it is on disk, and as it would be. */
  saved: string;
  after: string;
  loosened: string[];
}

/** What the editor's commands read from the policy files and write to them. A change is in force when it returns. */
export class PolicyActions {
  private inSight: readonly string[] = [];

  constructor(
    private readonly store: PolicyStore,
    private readonly controls: Controls,
    private readonly setup: WindowSetup,
  ) {
    store.keepWatching(() => [...setup.folders, ...this.inSight]);
  }

  describe(workspace: string): string {
    return describeExplanation(this.explain(workspace), workspace, this.setup.language);
  }

  /** All that is in force for a folder and differs from the defaults, in the format of a policy file. */
  ruleSet(workspace: string): { text: string; waitsForTrust: boolean } {
    const explanation = this.explain(workspace);
    return { text: ruleSetText(explanation), waitsForTrust: Boolean(explanation.untrusted?.needTrust.length) };
  }

  /** Undefined if the import would change nothing. `unsaved` is the text of the user's policy in an editor. */
  previewImport(file: string, unsaved: string | undefined): ImportPreview | undefined {
    const { environment } = this.setup;
    const patch = readRuleSet(file, BUILT_INS);
    const { before, after } = this.store.previewUserPolicy(patch, unsaved);
    if (before === after) return undefined;
    const saved = readPolicyText(this.store.userFile) ?? '';
    const loosened = loosenedBetween(saved, after, { workspace: join(environment.home, 'any-project'), environment });
    return { patch, saved, after, loosened: loosened.map(describeSetting) };
  }

  patched(text: string, patch: PolicyPatch): string {
    return this.store.previewUserPolicy(patch, text).after;
  }

  editUserPolicy(patch: PolicyPatch): void {
    this.store.editUserPolicy(patch);
  }

  /** The folders whose panel settings reach this window's folders. */
  overriddenFolders(): string[] {
    const { folders, environment } = this.setup;
    const settings = folders
      .map((workspace) => this.store.explain({ workspace, environment }))
      .flatMap(({ settings, locked }) => [...settings, ...locked]);
    return [...new Set(settings.filter(({ layer }) => layer === 'override').map(({ source }) => source))];
  }

  overrides(folder: string, key?: string): string[] {
    return settingsOf(this.store.overrideOf(folder))
      .filter((setting) => key === undefined || setting.key === key)
      .map(describeSetting);
  }

  /** Without a key it drops all that is set for the folder. */
  dropOverrides(folder: string, key?: string): void {
    const dropped = this.overrides(folder, key).join('; ');
    this.store.resetOverride(folder, key);
    const what = { en: `Reset the panel's settings: ${dropped}`, zh: `已重置面板设置：${dropped}` };
    this.controls.recordChange(what, folder);
  }

  /** By the file's folder. These workspaces are watched from now on. */
  trustOffers(workspaces: readonly string[]): Map<string, TrustOffer> {
    this.inSight = workspaces;
    const files = workspaces.flatMap((workspace) => this.explain(workspace).untrusted ?? []).filter(trustWouldMatter);
    return new Map(
      files.map((it) => [
        parentOf(it.file),
        { ...it, fingerprint: fingerprintOf(it), review: trustReview(it, this.setup.environment) },
      ]),
    );
  }

  trust(untrusted: UntrustedFile): void {
    this.store.trust(untrusted.file, untrusted.content);
    this.controls.recordChange(trustRecord(untrusted), parentOf(untrusted.file));
  }

  upgradeTrust(): void {
    const { folders, environment } = this.setup;
    for (const workspace of folders) this.store.upgradeTrust({ workspace, environment });
  }

  private explain(workspace: string): Explanation {
    return this.store.explain(mountedRequest({ workspace, environment: this.setup.environment }));
  }
}
