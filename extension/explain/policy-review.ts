import { type Environment, realPath } from '../common/environment';
import { baseName, join, parentOf } from '../common/paths';
import type { KnownAgents } from '../effects/core/agent';
import { type Diagnostic, type Issue, MAX_ISSUES } from '../policy/issue';
import type { Place } from '../policy/layers';
import { type ParsedPolicy, parsePolicy } from '../policy/parse';
import { PROJECT_FILE } from '../policy/locations';
import { builtInsOf } from './catalogue';
import { type ExampleResult, runExamples } from './policy-examples';
import { riskIssues } from './policy-risks';

export interface Review {
  parsed: ParsedPolicy;
  /** What is invalid or risky, in the order of the text. */
  diagnostics: Diagnostic[];
  /** Judges the policy's examples. One that fails has a diagnostic. */
  test(): Promise<(ExampleResult & { failure?: Diagnostic })[]>;
}

/** A project file is tried in its folder. Any other policy is tried in an empty project. */
function placeOf(file: string, environment: Environment): Place {
  const workspace =
    baseName(file) === PROJECT_FILE ? realPath(parentOf(file)) : join(environment.home, 'example-project');
  return { workspace, environment };
}

function failureOf({ expected, verdict }: ExampleResult, index: number): Issue {
  const {
    decision,
    findings: [finding],
  } = verdict;
  const why = finding && {
    en: ` ${finding.rule}: ${finding.summary.en}.`,
    zh: `${finding.rule}：${finding.summary.zh}。`,
  };
  const message = {
    en: `Expected ${expected}, but the verdict is ${decision}.${why?.en ?? ''}`,
    zh: `预期为 ${expected}，实际判定为 ${decision}。${why?.zh ?? ''}`,
  };
  return { severity: 'error', path: ['tests', index, 'expect'], message, replacement: decision };
}

/** All that the editor and the command line say about a policy's text. `file` is an absolute, portable path. */
export function reviewPolicy(text: string, file: string, environment: Environment, agents: KnownAgents): Review {
  const parsed = parsePolicy(text, builtInsOf(agents));
  const place = placeOf(file, environment);
  const risks = riskIssues(parsed.settings, place, agents).slice(0, MAX_ISSUES).map(parsed.locate);
  return {
    parsed,
    diagnostics: [...parsed.diagnostics, ...risks].sort((a, b) => a.span[0] - b.span[0]),
    async test() {
      const results = await runExamples(parsed.patch ?? {}, place, agents);
      return results.map((result, index) =>
        result.verdict.decision === result.expected
          ? result
          : { ...result, failure: parsed.locate(failureOf(result, index)) },
      );
    },
  };
}
