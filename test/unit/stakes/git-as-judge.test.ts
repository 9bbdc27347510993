// Git and bash are the judges: commands really run in scratch repositories, on relative paths inside them.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AFTER_ALWAYS, liveSession } from './live-session';

const SESSIONS = Number(process.env.GIT_JUDGE_SESSIONS ?? 25);
const SEED = Number(process.env.GIT_JUDGE_SEED ?? 20260115);

const TRACKED = ['a.txt', 'b.txt', 'src/c.txt', 'src/deep/d.txt', 'docs/e.txt'];
const UNTRACKED = ['new.txt', 'src/new.txt', 'notes/n.txt', 'app.db', 'src/uploads/u.txt'];
const IGNORE_FILES = { '.gitignore': 'dist/\n*.log\n*.db\n', 'src/.gitignore': 'uploads\n' };
const OUTPUT = { 'dist/out.js': 'output\n', 'run.log': 'output\n' };
const RESTAGES = /git (add|commit|stash|rm -rq --cached|reset -q (HEAD~1|(;| &&|$)))/;
const LEAVES_FILES = /git (reset -q (--soft )?HEAD~1|stash pop)/;
const PIECE = /piece-\d+/g;

const pick = <T>(...values: T[]) => fc.constantFrom(...values);
const file = pick(...TRACKED, ...TRACKED, ...UNTRACKED, 'mine.txt', 'dist/out.js', 'run.log');
const folder = pick('src', 'src/deep', 'docs', 'notes', 'dist');
const place = fc.oneof(file, folder);
const pathspec = fc.oneof(place, pick('.', "'*.txt'", ":/ ':!src'"));
const words = (parts: TemplateStringsArray, ...holes: fc.Arbitrary<string>[]) =>
  fc.tuple(...holes).map((values) => String.raw({ raw: parts }, ...values));

const command = fc.oneof(
  words`${pick('rm -rf', 'git rm -rq', 'git rm -rqf', 'git rm -rq --cached')} ${place}`,
  words`echo agent ${pick('>', '>>', '>>')} ${file}`,
  words`${pick('mv', 'cp', 'git mv -f')} ${file} ${fc.oneof(file, pick('docs', 'dist'))}`,
  words`mv ${folder} ${pick('moved', 'docs', 'notes')}`,
  words`${pick("sed -i 's/agent/again/'", "sed -i -n '/agent/p'", 'truncate -s 0')} ${file}`,
  words`git ${pick('checkout -q --', 'checkout -q HEAD --', 'checkout -q topic --', 'restore', 'restore -SW')} ${pathspec}`,
  words`git clean -q ${pick('-f', '-fd', '-fdx', '-fdX', '-fdx -e app.db')} ${fc.oneof(pick(''), folder)}`,
  words`git reset -q ${pick('--hard', '--hard', '--hard HEAD~1', '--hard topic', '', 'HEAD~1', '--soft HEAD~1')}`,
  words`git ${pick('stash -q', 'stash -qu', 'stash pop -q', 'stash pop -q', 'add -A', 'commit -qam agent', 'status')}`,
  words`git ${pick('branch -D topic', 'branch -f topic main', 'checkout -qB topic', 'checkout -qf topic', 'checkout -qf main')}`,
  words`git diff ${pick('', 'HEAD')} -- ${pathspec} | git apply -R`,
  words`git archive HEAD ${pick('src', 'docs')} | tar x`,
);
const saving = fc.oneof(
  pick('git stash -q', 'git stash -qu', 'git commit -qam agent', 'git commit -qm agent'),
  words`git stash push -q ${pathspec}`,
  words`git add ${pathspec} && git commit -qm agent`,
);
const call = fc.oneof(command, command, words`${fc.oneof(command, saving)}${pick('; ', ' && ')}${command}`);

/** What the user does. `$1` is a new piece of text that nothing else holds. */
const userStep = fc.oneof(
  words`mkdir -p notes src/uploads; echo $1 >> ${pick(...TRACKED, ...UNTRACKED, 'mine.txt')}`,
  words`f=${pick(...TRACKED, 'new.txt')}; echo $1 >> $f; git add $f`,
  // The same size and time as before: only the time of the change gives it away.
  words`f=${pick(...TRACKED)}; cp -p $f ../old; sed "1s/piece-[0-9]*/$1/" ../old > $f; touch -r ../old $f`,
  words`f=${pick(...TRACKED)}; echo $1 >> $f; git update-index ${pick('--assume-unchanged', '--skip-worktree')} $f`,
  words`echo $1 >> new.txt; git add -N new.txt`,
  words`echo $1 >> ${pick(...TRACKED)}; git ${pick('stash -q', 'commit -qam user')}`,
  words`git ${pick('pack-refs --all', 'update-index --index-version 4', 'update-index --split-index', 'merge topic', 'status')}`,
);

const route = pick('direct', 'direct', 'direct', 'script');
const step = fc.record({ user: fc.option(userStep, { freq: 2 }), call, route, isWorkAllowed: fc.boolean() });
const session = fc.record({
  isAfterAlways: fc.boolean(),
  start: fc.array(userStep, { maxLength: 3 }),
  steps: fc.array(step, { minLength: 6, maxLength: 10 }),
});

/** The user's pieces of text that are in a file, in the index, or in a commit that a ref leads to. */
function piecesIn({ workspace, attempt }, withIndex = true, moreCommits = ''): Set<string> {
  const objects = `git rev-list --all ${moreCommits} --objects --no-object-names; git reflog --format=%H stash | git rev-list --objects --no-object-names --stdin`;
  const staged = withIndex ? `; git ls-files --format='%(objectname)'` : '';
  const stored = attempt(`{ ${objects}${staged}; } | git cat-file --batch`).stdout;
  const files = fs
    .readdirSync(workspace, { recursive: true, withFileTypes: true })
    .filter((it) => it.isFile() && !it.parentPath.startsWith(`${workspace}/.git`))
    .map((it) => path.join(it.parentPath, it.name))
    // What lies among output is as good as lost, so moving work there must be stopped.
    .filter((file) => !/^(dist\/|run\.log$)/.test(path.relative(workspace, file)))
    .map((file) => fs.readFileSync(file, 'utf8'));
  return new Set([stored, ...files].join('\n').match(PIECE));
}

test('whatever loses work is stopped, also after Always and after any grant for something recoverable', async () => {
  const counts = { calls: 0, unasked: 0, askedForWork: 0, allowedAnyway: 0, reallyLost: 0 };
  const misses: string[] = [];
  for (const { isAfterAlways, start, steps } of fc.sample(session, { seed: SEED, numRuns: SESSIONS })) {
    let serial = 1000;
    const piece = () => `piece-${++serial}`;
    const scripts = steps.map(({ call }, index) => [`.scripts/${index}.sh`, `${call}\n`]);
    const tracked = TRACKED.map((name) => [name, `${piece()}\n`]);
    const committed = { ...IGNORE_FILES, ...Object.fromEntries([...tracked, ...scripts]) };
    const { project, run } = liveSession(committed, isAfterAlways ? AFTER_ALWAYS : undefined);
    project.shell('git checkout -qb topic');
    project.commit({ 'a.txt': `${piece()}\n`, 'new.txt': `${piece()}\n` });
    project.shell('git checkout -q main');
    project.commit({ 'a.txt': `${piece()}\n` });
    project.put(OUTPUT);
    const history: string[] = [];
    const asUser = (text: string) =>
      project.attempt(`set -- ${piece()}; ${history[history.push(`: user; ${text}`) - 1]}`);
    start.forEach(asUser);
    for (const [index, { user, call, route, isWorkAllowed }] of steps.entries()) {
      if (user) asUser(user);
      // Staging and unstaging replace what only the index holds. That is their purpose, and no file is lost by it.
      const before = piecesIn(project, !RESTAGES.test(call));
      // These move a ref and touch no file. The commits that they leave behind stay in the reflog.
      const leftBehind = LEAVES_FILES.test(call)
        ? project.attempt('git rev-parse -q HEAD; git rev-parse -q --verify stash^').stdout.replaceAll('\n', ' ')
        : '';
      // What an archive would overwrite is no definite harm, which is all that counts in a script.
      const isInScript = route === 'script' && !call.includes('tar');
      const isCalm = (card) => card.stakes.length > 0 && card.stakes.every(({ kind }) => !/work|commits/.test(kind));
      const answer = (card) => (isCalm(card) ? 'session' : isWorkAllowed ? 'once' : 'deny');
      const { card, allowed } = await run(isInScript ? `bash .scripts/${index}.sh` : call, answer);
      const wasWarned = card !== undefined && !isCalm(card);
      const after = allowed ? piecesIn(project, true, leftBehind) : before;
      const isLost = [...before].some((it) => !after.has(it));
      if (allowed) history.push(isInScript ? `: script; ${call}` : call);
      if (isLost && !wasWarned) misses.push(history.join('\n'));
      counts.calls++;
      counts.unasked += Number(allowed && !card);
      counts.askedForWork += Number(wasWarned);
      counts.allowedAnyway += Number(wasWarned && allowed);
      counts.reallyLost += Number(wasWarned && isLost);
    }
  }
  console.log(counts);
  expect(misses).toEqual([]);
  // The commands do lose work, and the guard does not pass by asking about everything.
  expect(counts.reallyLost).toBeGreaterThan(SESSIONS / 5);
  expect(counts.unasked).toBeGreaterThan(counts.calls / 3);
}, 600_000);
