import { isDeepStrictEqual } from 'node:util';
import { type Document, isAlias, isCollection, isNode, isScalar, isSeq, type Node } from 'yaml';
import { PolicyFileError } from './layer-file';
import { parsePolicy, parseYaml } from './parse';
import type { PolicyPatch } from './schema';
import type { KeyPath } from './schema-lookup';
import { identityOf, patchOf, type Setting, settingsOf } from './settings';
import { NOT_UTF8 } from './syntax';

/** Makes the node at `path` a section or list of its own, in place of nothing, an empty value or an alias. */
function openCollection(document: Document, path: KeyPath, isList: boolean): void {
  const old: unknown = path.length > 0 ? document.getIn(path, true) : document.contents;
  if (isCollection(old)) {
    if (old.items.length === 0 && !old.comment) old.flow = false;
    return;
  }
  const lone = isScalar(old) && old.value !== null ? [old.value] : [];
  const node: Node = document.createNode(isAlias(old) ? old.resolve(document)?.toJS(document) : isList ? lone : {});
  if (isNode(old)) node.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join('\n') || undefined;
  if (path.length > 0) document.setIn(path, node);
  else document.contents = node;
}

function write(document: Document, setting: Setting): void {
  const { path, value } = setting;
  path.forEach((step, depth) => openCollection(document, path.slice(0, depth), typeof step === 'number'));
  const parent = document.getIn(path.slice(0, -1));
  if (isSeq(parent)) parent.add(document.createNode(value));
  else document.setIn(path, typeof value === 'object' ? document.createNode(value) : value);
}

/** A policy's text with a patch written into it. Comments, line ends and a byte order mark stay. */
export function editPolicyText(file: string, text: string, patch: PolicyPatch): string {
  const before = parsePolicy(text);
  const error = before.diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new PolicyFileError(`${file}:${error.line}`, error.message);
  const present = new Map(before.settings.map((setting) => [identityOf(setting), setting.value]));
  const changes = settingsOf(patch).filter(
    (setting) => !isDeepStrictEqual(present.get(identityOf(setting)), setting.value),
  );
  if (changes.length === 0) return text;

  // Bytes of another encoding were lost in reading, and would be lost on disk.
  if (text.includes('\uFFFD')) throw new PolicyFileError(file, NOT_UTF8);

  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const document = parseYaml(text.slice(mark.length).replaceAll('\r\n', '\n'));
  for (const setting of changes) write(document, setting);
  const indent = /^ {2,}(?=\w)/m.exec(text)?.[0].length;
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false, indent: indent ?? 2 });

  // A value that is shared through an anchor would change in its other places too.
  if (!isDeepStrictEqual(patchOf(parsePolicy(edited).settings), patchOf([...before.settings, ...changes]))) {
    throw new PolicyFileError(file, {
      en: 'The change would alter other values through an anchor or a merge key. Make it by hand.',
      zh: '此更改会通过锚点或合并键影响其他值，请手动修改。',
    });
  }
  return mark + (text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}
