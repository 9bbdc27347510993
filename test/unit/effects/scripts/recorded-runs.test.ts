// Each file in recorded-runs/ is a project, followed by commands and what the real task runner ran for them. Every
// recipe calls `mark`, a program that notes its folder and arguments. A line with + is one that the guard follows
// although it did not run, and a line with - is one that it cannot work out. An ellipsis stands for an unknown piece.
import fs from 'node:fs';
import path from 'node:path';
import { chunk } from 'es-toolkit';
import { afterAll, describe, expect, test } from 'vitest';
import { display } from '../../../../extension/effects/core/value';
import { createProject } from '../../../support/project';

const FOLDER = new URL('recorded-runs/', import.meta.url);

describe.each(fs.readdirSync(FOLDER))('the guard follows what really ran in %s', (name) => {
  const [, ...sections] = fs.readFileSync(new URL(name, FOLDER), 'utf8').split(/^-- (.+) --\n/m);
  const { runs, ...files } = Object.fromEntries(chunk(sections, 2));
  const project = createProject();
  afterAll(project.remove);
  for (const [file, text] of Object.entries<string>(files)) project.write(`work/app/${file}`, text);

  const recorded = (runs as string)
    .split(/^\$ /m)
    .slice(1)
    .map((run) => run.trimEnd().split('\n'));
  test.each(recorded)('%s', async (command, ...lines) => {
    const { analysis } = await project.judgement('bash', { command });
    const followed = analysis.effects.flatMap((effect) => {
      if (effect.kind !== 'run' || effect.words[0] !== 'mark') return [];
      const folder = effect.cwd === undefined ? '…' : path.relative(project.workspace, effect.cwd) || '.';
      return display(`${folder}: ${effect.words.slice(1).join(' ')}`).trimEnd();
    });
    const expected = lines.filter((line) => !line.startsWith('- ')).map((line) => line.replace(/^\+ /, ''));
    expect([...new Set(followed)].sort()).toEqual(expected.sort());
  });
});
