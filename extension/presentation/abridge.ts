import type { SourcePart } from '../guard/approvals/card';

/** How much harmless text is kept on each side of a responsible part. */
export interface Margin {
  characters: number;
  lines: number;
}

const GAP: SourcePart = { kind: 'omitted', text: ' … ' };

/** Shortens what is harmless, so that no amount of padding pushes a responsible part out of sight. */
export function abridge(parts: readonly SourcePart[], margin: Margin): SourcePart[] {
  const hasResponsible = parts.some(({ kind }) => kind === 'responsible');
  const kept = parts.flatMap((part, index): SourcePart[] => {
    if (part.kind === 'responsible') return [part];
    if (part.kind === 'omitted') return [GAP];
    const keepsHead = !hasResponsible || parts[index - 1]?.kind === 'responsible';
    const keepsTail = !hasResponsible || parts[index + 1]?.kind === 'responsible';
    const head = keepsHead ? headOf(part.text, margin) : '';
    const tail = keepsTail ? tailOf(part.text, margin) : '';
    if (head.length + tail.length >= part.text.length) return [part];
    return [{ kind: 'plain', text: head }, GAP, { kind: 'plain', text: tail }];
  });
  return kept.filter(({ text }) => text !== '').filter((part, index, all) => part !== GAP || all[index - 1] !== GAP);
}

function headOf(text: string, { characters, lines }: Margin): string {
  return text.slice(0, characters).split('\n').slice(0, lines).join('\n');
}

function tailOf(text: string, { characters, lines }: Margin): string {
  return text.slice(-characters).split('\n').slice(-lines).join('\n');
}
