// The agents' own settings files, as people save them.
import fs from 'node:fs';
import path from 'node:path';
import { applyEdits, type JSONPath, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { isRecord, valueAt } from '../../../common/values';
import { PolicyFileError } from '../../../policy/layer-file';

/** Empty if there is no such file. */
export function textOf(file: string): string {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8') : '';
}

const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

/** JSON with comments, or TOML, by the file's name. It throws with the cause if the text is neither. */
export function parseSettings(file: string, text = textOf(file)): Record<string, unknown> {
  try {
    return file.endsWith('.toml') ? parseToml(withoutBom(text)) : parseJson(withoutBom(text));
  } catch (error) {
    const cause = (error as Error).message.split('\n')[0];
    throw new PolicyFileError(file, { en: `It cannot be read (${cause}).`, zh: `无法读取（${cause}）。` });
  }
}

function parseJson(text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error)
    throw new Error(`${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length}`);
  if (!isRecord(value)) throw new Error('it holds no object');
  return value;
}

/** A setting in each of the files that has it. A file that cannot be parsed sets nothing, as its agent cannot read it. */
export function settingIn(files: readonly string[], ...keys: string[]): { file: string; value: unknown }[] {
  return files.flatMap((file) => {
    try {
      const value = valueAt(parseSettings(file), keys);
      return value === undefined ? [] : { file, value };
    } catch {
      return [];
    }
  });
}

/** Where a project's settings are looked for, nearest first: up to its repository's root, if it has one. */
export function foldersUpToRepository(workspace: string): string[] {
  const folders: string[] = [];
  for (let folder = workspace; folders.at(-1) !== folder; folder = path.dirname(folder)) {
    folders.push(folder);
    if (fs.existsSync(path.join(folder, '.git'))) return folders;
  }
  return [workspace];
}

/** The text with one value set, or taken out if it is undefined. Comments and layout stay. */
export function withJsonValue(text: string, at: JSONPath, value: unknown): string {
  const body = withoutBom(text);
  const indent = /^[ \t]+/m.exec(body)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  return text.slice(0, text.length - body.length) + applyEdits(body, modify(body, at, value, { formattingOptions }));
}
