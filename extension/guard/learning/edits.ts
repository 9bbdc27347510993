import { escape } from 'minimatch';
import type { Localized } from '../../common/localized';
import type { PolicyPatch } from '../../policy/layers';
import { patchOf, settingsOf } from '../../policy/settings';

interface EditKind {
  patch(value: string): PolicyPatch;
  title(value: string): Localized;
}

const glob = (path: string): string => escape(path, { magicalBraces: true });

const rejectingPath = (operation: 'read' | 'write' | 'delete', verb: Localized): EditKind => ({
  patch: (path) => ({ customRules: [{ path: glob(path), operations: [operation], decision: 'reject' }] }),
  title: (path) => ({ en: `Reject ${verb.en} ${path}`, zh: `拒绝${verb.zh} ${path}` }),
});

/** The policy changes that can be suggested. The names are stored. */
export const EDIT_KINDS = {
  exemptSessionFiles: {
    patch: () => ({ rules: { writeProtection: { exemptSessionFiles: true } } }),
    title: () => ({ en: 'Allow changing files that the session created', zh: '允许更改会话自己创建的文件' }),
  },
  exemptRecoverable: {
    patch: () => ({ rules: { writeProtection: { exemptRecoverable: true } } }),
    title: () => ({ en: 'Allow overwriting and deleting when nothing is lost', zh: '不会丢失内容时允许覆盖和删除' }),
  },
  disposableFile: {
    patch: (path) => ({ rules: { writeProtection: { disposable: [glob(path)] } } }),
    title: (path) => ({ en: `Allow overwriting and deleting ${path}`, zh: `允许覆盖和删除 ${path}` }),
  },
  disposableFolder: {
    patch: (path) => ({ rules: { writeProtection: { disposable: [`${glob(path)}/**`] } } }),
    title: (path) => ({
      en: `Allow overwriting and deleting all in ${path}`,
      zh: `允许覆盖和删除 ${path} 中的所有内容`,
    }),
  },
  readable: {
    patch: (path) => ({ rules: { pathWhitelist: { readOnly: [path] } } }),
    title: (path) => ({ en: `Allow reading ${path}`, zh: `允许读取 ${path}` }),
  },
  writable: {
    patch: (path) => ({ rules: { pathWhitelist: { paths: [path] } } }),
    title: (path) => ({ en: `Add ${path} to the whitelist`, zh: `将 ${path} 加入白名单` }),
  },
  allowHost: {
    patch: (host) => ({ rules: { network: { allowedHosts: [host] } } }),
    title: (host) => ({ en: `Allow uploads to ${host}`, zh: `允许上传到 ${host}` }),
  },
  allowCommand: {
    patch: (command) => ({ customRules: [{ command, decision: 'allow' }] }),
    title: (command) => ({ en: `Allow ${command}`, zh: `允许 ${command}` }),
  },
  rejectCommand: {
    patch: (command) => ({ customRules: [{ command, decision: 'reject' }] }),
    title: (command) => ({ en: `Reject ${command}`, zh: `拒绝 ${command}` }),
  },
  rejectRead: rejectingPath('read', { en: 'reading', zh: '读取' }),
  rejectWrite: rejectingPath('write', { en: 'writing', zh: '写入' }),
  rejectDelete: rejectingPath('delete', { en: 'deleting', zh: '删除' }),
} satisfies Record<string, EditKind>;

export type Edit = [kind: keyof typeof EDIT_KINDS, value: string];

export function patchOfEdits(edits: readonly Edit[]): PolicyPatch {
  return patchOf(edits.flatMap(([kind, value]) => settingsOf(EDIT_KINDS[kind].patch(value))));
}

export function titleOfEdits(edits: readonly Edit[]): Localized {
  const titles = edits.map(([kind, value]) => EDIT_KINDS[kind].title(value));
  return { en: titles.map(({ en }) => en).join('; '), zh: titles.map(({ zh }) => zh).join('；') };
}
