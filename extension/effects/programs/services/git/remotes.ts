import { baseName } from '../../../../common/paths';
import type { Context } from '../../../core/context';
import type { Push } from '../../../core/target';
import { derived, EMPTY, literal, SOME_NAME, UNKNOWN, type Value } from '../../../core/value';
import { runInShell } from '../../invocation';
import { program, type Program } from '../../program';
import { isRemoteName, signedIn } from '../../urls';
import { productionHazards } from '../production-hazards';
import { subcommands } from '../subcommands';
import { hostTarget, nameOf } from '../targets';
import { applySetting } from './config';
import { gitHazards } from './hazards';
import { createRepository, takeStep } from './losses';

const HELPER = '--upload-pack= --receive-pack= --exec=';

/** A named remote is the user's own choice, so only an address that is spelled out counts as a host. */
function contact(context: Context, remote: Value | undefined, helpers: Value[], body?: Value): void {
  for (const helper of helpers) runInShell(context, [helper]);
  if (remote?.text.startsWith('ext::')) runInShell(context, [literal(remote.text.slice('ext::'.length))]);
  else if (remote && isRemoteName(remote)) context.connect(signedIn(remote), { body });
}

/** `[+]SOURCE[:DESTINATION]` */
function pushOf({ cwd }: Context, remote: Value | undefined, refspec: string): Push {
  const [source, destination] = refspec
    .replace(/^\+/, '')
    .split(':')
    .map((ref) => ref.replace(/^(refs\/)?heads\//, ''));
  const isCurrent = source === 'HEAD' || source === '@' || source === SOME_NAME;
  return {
    folder: cwd,
    remote: remote && (isRemoteName(remote) ? hostTarget(remote).parts[0]?.name : nameOf(remote)),
    source: isCurrent ? undefined : source,
    destination: destination ?? (isCurrent ? undefined : source),
  };
}

export const addSubmodule = program({
  options: { other: '-b= --branch= --name= --depth= --reference=' },
  run: (context, { operands }) => contact(context, operands[0], []),
});

/** The subcommands that make repositories and talk to others. */
export const remoteCommands: Record<string, Program> = {
  // Later commands that name the remote are trusted, so its address counts when it is given.
  remote: subcommands(
    {
      'add|set-url': program({
        options: { other: '-t= -m=' },
        run: (context, { operands }) => contact(context, operands[1], []),
      }),
    },
    { otherwise: () => derived() },
  ),
  'push send-pack': program({
    options: {
      force: '-f --force --force-with-lease=? --mirror',
      everything: '--all --branches',
      tags: '--tags',
      deletes: '-d --delete --prune',
      dryRun: '-n --dry-run',
      wetRun: '--no-dry-run',
      repository: '--repo=',
      helper: HELPER,
      other:
        '-o= --push-option= --force-if-includes --follow-tags --set-upstream --atomic --progress --porcelain --signed=? --thin --verify --ipv4 --ipv6 --recurse-submodules=',
    },
    run(context, args) {
      if (args.has('dryRun') && !args.has('wetRun')) return;
      const [remote = args.value('repository'), ...refspecs] = args.operands;
      contact(context, remote, args.values('helper'), derived());
      const implied =
        args.has('everything', 'tags') || args.words.some(({ text }) => text === '--mirror') ? '*' : 'HEAD';
      for (const refspec of refspecs.length > 0 ? refspecs.map(nameOf) : [implied]) {
        const push = pushOf(context, remote, refspec);
        const there = context.aimedAt(() => ({ parts: [], push }));
        const deletes = args.has('deletes') || /^:./.test(refspec);
        if (!deletes) takeStep(context, { name: 'share' });
        if (args.has('force') || refspec[0] === '+') there.hazard(gitHazards.forcePush);
        if (deletes) there.hazard(gitHazards.deleteRemoteRef);
        else if (refspecs.length > 0 || !args.has('tags')) there.hazard(productionHazards.pushShared);
      }
    },
  }),
  subtree: subcommands({
    push: program({
      options: { other: '-P= --prefix= -m= --message=' },
      run(context, { operands: [remote, ref = EMPTY] }) {
        contact(context, remote, [], derived());
        const push = pushOf(context, remote, `${UNKNOWN}:${ref.text}`);
        context.aimedAt(() => ({ parts: [], push })).hazard(productionHazards.pushShared);
      },
    }),
  }),
  'fetch pull ls-remote': program({
    options: {
      helper: HELPER,
      other: `--depth= --deepen= -j= --jobs= -o= -s= -X= --filter= --shallow-since= --shallow-exclude=
        --refmap= --server-option= --negotiation-tip= --strategy= --strategy-option=`,
    },
    run(context, args) {
      contact(context, args.operands[0], args.values('helper'));
      return derived();
    },
  }),
  clone: program({
    options: {
      helper: `-u= ${HELPER}`,
      config: '-c= --config=',
      bare: '--bare --mirror',
      other: `-b= --branch= -o= --origin= --depth= -j= --jobs= --filter= --reference= --template= --separate-git-dir=
        --shallow-since= --shallow-exclude= --revision= --reference-if-able= --server-option= --bundle-uri=`,
    },
    run(context, args) {
      const [source, folder] = args.operands;
      if (!source) return;
      for (const setting of args.values('config')) applySetting(context, setting);
      contact(context, source, args.values('helper'));
      const name = baseName(source.text.replaceAll(':', '/')).replace(/\.git$/, '') + (args.has('bare') ? '.git' : '');
      createRepository(context, folder ?? literal(name));
    },
  }),
  init: program({
    options: { other: '-b= --initial-branch= --template= --separate-git-dir= --object-format=' },
    run: (context, { operands: [folder] }) => folder && createRepository(context, folder),
  }),
};
