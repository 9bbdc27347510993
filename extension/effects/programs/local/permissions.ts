import type { Context } from '../../core/context';
import type { Value } from '../../core/value';
import { type Family, type Program, program } from '../program';

const hazards = {
  recursiveOwner: {
    id: 'chown-recursive',
    class: 'blacklisted',
    summary: { en: 'Changes the owner of everything in a folder', zh: '递归更改文件夹内所有内容的所有者' },
    example: 'chown -R nobody src',
  },
} satisfies Family['hazards'];

function change({ files }: Context, names: readonly Value[], recursive: boolean): void {
  for (const name of names) files.changePermissions(name, { recursive });
}

/** `PROGRAM [-R] SETTING FILE...`, where `--reference`, or macOS's `-N` and `-E`, stand for the setting. */
function setter(onRecursion?: (context: Context) => void): Program {
  return program({
    options: { recursive: '-R --recursive', reference: '--reference= -N -E', valued: '--from=' },
    run(context, args) {
      if (args.has('recursive')) onRecursion?.(context);
      change(context, args.operands.slice(args.has('reference') ? 0 : 1), args.has('recursive'));
    },
  });
}

const setAttribute = setter();

/** A mode such as `-x` looks like an option. */
function withSignedMode(mode: RegExp): Program {
  return (context, words) =>
    setAttribute(
      context,
      words.map((word) => (mode.test(word.text) ? { ...word, text: `a${word.text}` } : word)),
    );
}

/** Programs that change who may use a file. */
export const permissions: Family = {
  hazards,
  programs: {
    'chmod gchmod': withSignedMode(/^-[rwxXstugo0-7][\w,+=-]*$/),
    chattr: withSignedMode(/^-[aAcCdDeFijmPsStTux]+$/),
    'chown gchown': setter((context) => context.hazard(hazards.recursiveOwner)),
    'chgrp chflags': setAttribute,
    'setfacl setfattr chcon': program({
      options: {
        recursive: '-R --recursive',
        valued:
          '-m= -M= -x= -X= -t= -u= -v= -n= -r= -l= --modify= --remove= --set= --set-file= --name= --value= --type=',
        dryRun: '--test',
      },
      run: (context, args) => change(context, args.has('dryRun') ? [] : args.operands, args.has('recursive')),
    }),
  },
};
