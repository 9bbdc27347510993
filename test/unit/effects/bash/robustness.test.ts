import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { createProject } from '../../../support/project';
import { fileCommand } from './file-commands';

const TOKENS =
  String.raw`; & && || | |& ( ) { } (( )) [[ ]] [ ] ! < > >> <& >& <> <<< <<E E <( >( $( $(( $[ " ' \ $' = += , .. : :- :=
  :+ :? # ## % / // ^ @ * ? ~ - + -- 0 1 2 -1 99999999999999999999 x y f $x $@ $* $1 $# $_ x= x=( x[ a.txt src
  if then elif else fi for in do done while until select case esac ;; ;& function f() coproc time break continue
  return exit eval source exec trap set shift shopt read mapfile printf echo declare local export unset alias cd
  pushd popd let test getopts command hash -n -A -a -i -v -e -p -u -d %s %*d %q IFS __proto__ constructor`
    .split(/\s+/)
    .concat('${', '${x', '${!', '${#', '`', '\n', '\0', '\uFFFF', '\uFFFE');

const soup = fc
  .array(fc.tuple(fc.constantFrom(...TOKENS), fc.constantFrom(' ', ' ', '')), { maxLength: 30, size: 'max' })
  .map((tokens) => tokens.flat().join(''));
const damaged = fc
  .tuple(fileCommand, fc.nat(200), fc.nat(5), fc.constantFrom(...TOKENS))
  .map(([command, at, length, token]) => command.slice(0, at) + token + command.slice(at + length));

const project = createProject();
afterAll(() => project.remove());

test.each([
  ['any sequence of tokens', soup],
  ['a damaged command', damaged],
  ['any text', fc.string({ unit: 'binary' })],
])(
  '%s is followed without an error, and each effect points into it',
  async (_, commands) => {
    const property = fc.asyncProperty(commands, async (command) => {
      const { analysis } = await project.judgement('bash', { command }, { persistentShell: 'main' });
      const strays = analysis.effects.filter(({ cause }) => !(cause.start >= 0 && cause.end <= command.length));
      expect(strays).toEqual([]);
    });
    await fc.assert(property, { seed: 7, numRuns: Number(process.env.BASH_FUZZ_RUNS ?? 1500) });
  },
  120_000,
);
