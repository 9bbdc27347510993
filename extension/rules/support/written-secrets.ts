// What a call puts into files: a secret where it would spread, or a mask in place of a secret.
import { memoize } from '../../common/memoize';
import type { Localized } from '../../common/localized';
import type { Analysis } from '../../effects/core/call';
import type { ContentEffect, FileEffect } from '../../effects/core/effect';
import { isBareSecret } from '../../effects/core/secret-flow';
import { hasOrigin, isKnown } from '../../effects/core/value';
import { findLiteralCredentials } from '../../secrets/masking/by-shape';
import { maskNamed, masksIn } from '../../secrets/masking/plan';
import type { Objection } from '../finding';
import type { RuleContext } from '../rule';
import { describeSecret } from './printed-secrets';
import { isRemoteSecret } from './secrets';

interface Typed {
  masks: string[];
  /** The kind of the first credential. */
  credential: string | undefined;
}

function typedIn(text: string): Typed {
  return { masks: masksIn(text), credential: findLiteralCredentials(text)[0]?.name };
}

const typedInCall = memoize(({ call }: Analysis) => typedIn(JSON.stringify(call.args) ?? ''));

export function onContent({ path, content }: ContentEffect, context: RuleContext): Objection | undefined {
  // What a program makes of a file's text is unknown, and may hold any text of the call.
  const isRewritten = !isKnown(content) && hasOrigin(content, 'file') && !hasOrigin(content, 'download');
  const typed = isRewritten ? typedInCall(context.analysis) : typedIn(content.text);
  const secret =
    content.origins.find(isBareSecret) ??
    content.origins.filter((it) => it.kind === 'remoteFile').find((it) => isRemoteSecret(it, context));
  return onTyped(typed, path, context) ?? (secret && spreading(describeSecret(secret), path, context));
}

/** An edit in place, or a write by a tool whose arguments the guard does not know. */
export function onUnseenChange(effect: FileEffect, context: RuleContext): Objection | undefined {
  const { operation, via, run, textChange, path } = effect;
  const isUnseen =
    via === 'tool'
      ? !textChange && /^(?:create|overwrite|edit)$/.test(operation)
      : operation === 'edit' && run !== undefined;
  return isUnseen ? onTyped(typedInCall(context.analysis), path, context) : undefined;
}

function onTyped({ masks, credential }: Typed, path: string, context: RuleContext): Objection | undefined {
  const name = masks.find((it) => context.memory.masks?.includes(it));
  if (name === undefined) {
    return credential
      ? spreading({ en: `a credential (${credential})`, zh: `凭据（${credential}）` }, path, context)
      : undefined;
  }
  const [mask, shown] = [maskNamed(name), context.places.show(path)];
  return {
    id: 'write-mask',
    decision: 'reject',
    summary: { en: `Writes the mask ${mask} into ${shown}`, zh: `将遮蔽标记 ${mask} 写入 ${shown}` },
    advice:
      'The mask stands for a secret that was hidden from you, and writing it would put it in place of the real value. Edit only the lines around it, or have the code read the value from the environment.',
  };
}

function spreading(what: Localized, path: string, { isSensitive, places, stakes }: RuleContext): Objection | undefined {
  if (isSensitive(path) || stakes.repositories.holding(path)?.isIgnored(path)) return undefined;
  const shown = places.show(path);
  return {
    id: 'write-secret',
    key: JSON.stringify([path, what.en]),
    decision: 'approve',
    summary: {
      en: `Writes ${what.en} into ${shown}, which is neither sensitive nor ignored by git`,
      zh: `将${what.zh}写入 ${shown}，该文件既不是敏感文件，也未被 git 忽略`,
    },
    advice: 'Write a placeholder or the name of a variable instead. A real value belongs in a file such as .env.',
    scope: { key: `write-secret:${path}`, label: { en: `writing secrets into ${shown}`, zh: `将机密写入 ${shown}` } },
  };
}
