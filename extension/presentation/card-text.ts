import type { Language } from '../common/localized';
import { oneLine, visible } from '../common/visible';
import type { Card, CardFile } from '../guard/approvals/card';

const MOST_FILES = 5;
const LONGEST_VALUE = 300;

/** A card as plain text, for a dialog or a chat question. */
export function cardText(card: Card, language: Language): string {
  const { risks, moreRisks, source, args, files, moreFiles, sandbox } = card;
  const more = (count: number): string[] =>
    count > 0 ? [{ en: `… and ${count} more`, zh: `……另有 ${count} 项` }[language]] : [];
  const sandboxLine = { en: 'Asks for wider sandbox rights: ', zh: '请求更大的沙箱权限：' }[language];
  const measured = files.filter(({ size, contents }) => size !== undefined || contents);
  const sections = [
    [...risks.map(({ summary, rule }) => oneLine(`${summary[language]} (${rule})`)), ...more(moreRisks)],
    sandbox ? [oneLine(sandboxLine + sandbox.permissions)] : [],
    [source.map(({ text }) => text).join('')],
    args.map(({ name, value }) =>
      oneLine(`${name}: ${value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value}`),
    ),
    [
      ...measured.slice(0, MOST_FILES).map((file) => oneLine(`${file.path} (${extentOf(file, language)})`)),
      ...more(Math.max(0, measured.length - MOST_FILES) + moreFiles),
    ],
  ];
  return visible(
    sections
      .map((lines) => lines.join('\n'))
      .filter((section) => section !== '')
      .join('\n\n'),
  );
}

function extentOf({ size = 0, contents }: CardFile, language: Language): string {
  if (!contents) return `${size.toLocaleString('en')} ${{ en: size === 1 ? 'byte' : 'bytes', zh: '字节' }[language]}`;
  const count = `${contents.files.toLocaleString('en')}${contents.exact ? '' : '+'}`;
  return `${count} ${{ en: count === '1' ? 'file' : 'files', zh: '个文件' }[language]}`;
}
