import path from 'node:path';
import type { Command } from 'commander';
import { currentEnvironment } from '../agents/environment';
import { AGENTS, BUILT_INS } from '../agents/profiles';
import { type Environment, realPath } from '../common/environment';
import { join, toPortable } from '../common/paths';
import { oneLine, visible } from '../common/visible';
import { mountedRequest } from '../agents/harness/install/profiles';
import type { Diagnostic } from '../policy/issue';
import { PolicyFileError, readPolicyText } from '../policy/layer-file';
import { describeExplanation, describeProblem } from '../policy/report';
import { PolicyStore } from '../policy/store';
import { type Review, reviewPolicy } from '../explain/policy-review';
import { revokeTrust, trustProject } from './policy-trust';
import { language } from './terminal';
import { workspaceOption } from './workspace';

interface Options {
  cwd: string;
  json?: boolean;
  revoke?: boolean;
}

/** Prints what it finds, and says whether the file passes. */
type FileCheck = (review: Review, file: string) => boolean | Promise<boolean>;

function print(en: string, zh: string): void {
  console.log(oneLine({ en, zh }[language]));
}

function printDiagnostic(
  file: string,
  { severity, line, message }: Pick<Diagnostic, 'severity' | 'message'> & { line?: number },
): void {
  const problem = { file, line, message: message.en, localized: message };
  console.log(describeProblem({ ...problem, severity: severity === 'warning' ? 'warning' : 'error' }, language));
}

const validate: FileCheck = ({ diagnostics }, file) => {
  for (const diagnostic of diagnostics) printDiagnostic(file, diagnostic);
  const isValid = diagnostics.every(({ severity }) => severity === 'warning');
  if (isValid) print(`${file}: valid`, `${file}：有效`);
  return isValid;
};

const test: FileCheck = async (review, file) => {
  const errors = review.diagnostics.filter(({ severity }) => severity !== 'warning');
  for (const error of errors) printDiagnostic(file, error);
  if (!review.parsed.patch) return false;
  const results = await review.test();
  for (const { title, expected, failure } of results) {
    console.log(oneLine(`${failure ? 'FAIL' : 'ok  '} ${expected.padEnd(7)} ${title}`));
    if (failure) printDiagnostic(file, failure);
  }
  const passed = results.filter(({ failure }) => !failure).length;
  print(
    `${file}: ${passed} of ${results.length} examples pass`,
    `${file}：${results.length} 个示例中有 ${passed} 个通过`,
  );
  return errors.length === 0 && passed === results.length;
};

async function checkFile(file: string, environment: Environment, check: FileCheck): Promise<boolean> {
  try {
    const text = readPolicyText(file);
    if (text === undefined) throw new PolicyFileError(file, { en: 'There is no such file.', zh: '文件不存在。' });
    return await check(
      reviewPolicy(text, toPortable(path.resolve(file), environment.platform), environment, AGENTS),
      file,
    );
  } catch (error) {
    if (!(error instanceof PolicyFileError)) throw error;
    printDiagnostic(file, { severity: 'error', message: error.localized });
    return false;
  }
}

async function checkFiles(named: string[], { cwd }: Options, check: FileCheck): Promise<void> {
  const environment = currentEnvironment();
  const store = new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const place = { workspace: realPath(cwd), environment };
  const files = named.length > 0 ? named : store.policyFiles(place);
  if (files.length === 0)
    print('There is no policy file here, so the defaults apply.', '此处没有策略文件，使用默认策略。');
  // An error without a line is about the file itself, such as a name under which the guard does not read it.
  const fileErrors = store.resolve(place).problems.filter(({ line }) => line === undefined);
  for (const file of files) {
    const error = fileErrors.find((it) => it.file === join(realPath(path.dirname(file)), path.basename(file)));
    if (error) console.log(describeProblem(error, language));
    if (error || !(await checkFile(file, environment, check))) process.exitCode = 1;
  }
}

function show({ cwd, json }: Options): void {
  const environment = currentEnvironment();
  const store = new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const request = mountedRequest({ workspace: realPath(cwd), environment });
  const explanation = store.explain(request);
  const { settings, masked, locked, level } = explanation;
  const { floor, ...effective } = store.resolve(request);
  const managed = floor && { file: floor.file, locks: floor.locks };
  const text = json
    ? JSON.stringify({ ...effective, managed, level, settings, masked, locked }, undefined, 2)
    : describeExplanation(explanation, request.workspace, language).trimEnd();
  console.log(visible(text));
  if (explanation.blocker) process.exitCode = 1;
}

export function addPolicyCommand(program: Command): void {
  const policy = program.command('policy').description('validate, test, print and trust policies');
  const subcommand = (name: string, description: string): Command =>
    policy.command(name).description(description).addOption(workspaceOption());
  const filesHelp = "policy files (default: the managed one, the user's and the workspace's)";
  subcommand('validate', 'check policy files for errors and risky settings')
    .argument('[files...]', filesHelp)
    .action((files: string[], options: Options) => checkFiles(files, options, validate));
  subcommand('test', 'judge the examples in policy files; nothing is run')
    .argument('[files...]', filesHelp)
    .action((files: string[], options: Options) => checkFiles(files, options, test));
  subcommand('show', 'print the effective policy, each value with its layer')
    .option('--json', 'print JSON')
    .action(show);
  subcommand('trust', "review what the project's policy would loosen, and trust it; needs a terminal")
    .option('--revoke', 'withdraw the trust')
    .action(({ cwd, revoke }: Options) => (revoke ? revokeTrust(cwd) : trustProject(cwd)));
}
