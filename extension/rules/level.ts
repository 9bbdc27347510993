import { display } from '../effects/core/value';
import type { Objection } from './finding';
import type { Rule } from './rule';

const SUBCOMMAND = /^[a-z][a-z-]*$/;

/** At `strict`, whatever can run anything asks. A grant covers one subcommand or tool, never the whole shell. */
export const level: Rule = {
  descriptor: {
    name: 'level',
    title: { en: 'Strict level', zh: '严格级别' },
    description: { en: 'Any command, code or unknown tool', zh: '任何命令、代码或未知工具' },
    fromLevel: 'strict',
    grantable: true,
  },
  checks: {
    run(effect) {
      const [program = '', second = ''] = effect.words;
      const name = display(SUBCOMMAND.test(second) ? `${program} ${second}` : program);
      const scope = { key: `run:${name}`, label: { en: `running ${name}`, zh: `运行 ${name}` } };
      return asking('command', { en: `Runs ${name}`, zh: `运行 ${name}` }, scope);
    },
    opaque(effect, { analysis }) {
      const { tool } = analysis.call;
      if (effect.subject === 'tool') {
        const scope = { key: `tool:${tool}`, label: { en: `using ${tool}`, zh: `使用 ${tool}` } };
        return asking('tool', { en: `Uses the tool ${tool}`, zh: `使用工具 ${tool}` }, scope);
      }
      const isCoveredByRuns = effect.subject === 'shell' && analysis.effects.some(({ kind }) => kind === 'run');
      return isCoveredByRuns ? undefined : asking('code', { en: 'Runs code', zh: '运行代码' });
    },
  },
};

function asking(id: string, summary: Objection['summary'], scope?: Objection['scope']): Objection {
  const advice = 'At the strict level the user decides on each command. Ask them how to go on.';
  return { id, key: scope?.key, decision: 'approve', summary, advice, scope };
}
