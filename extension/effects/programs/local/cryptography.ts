import { concat, derived, EMPTY, literal, withText } from '../../core/value';
import { writeOrPrint } from '../output';
import { type Family, program } from '../program';
import { below, OUTPUT, readOperands, TAME_LINE } from './streams';

const hazards = {
  deleteKey: {
    id: 'delete-secret-key',
    class: 'irreversible',
    summary: { en: 'Deletes a secret key from the keyring', zh: '从密钥环中删除私钥' },
    example: 'gpg --delete-secret-keys release',
  },
} satisfies Family['hazards'];

/** Programs that encrypt, sign and make keys. A key that is only used is not shown, so naming it is not a read. */
export const cryptography: Family = {
  hazards,
  programs: {
    openssl: program({
      options: {
        input: '-in=',
        output: '-out=',
        keyOutput: '-keyout= -writerand=',
        host: '-connect=',
        silent: '-noout',
        text: '-text',
      },
      singleDash: true,
      run(context, args) {
        const command = args.operands[0]?.text ?? '';
        const host = args.value('host');
        if (host) return context.connect(host, { body: context.stdin });
        for (const name of args.values('keyOutput')) context.files.write(name, OUTPUT);
        if (/^(dgst|md5|sha\d+|rand)$/.test(command)) return writeOrPrint(context, args.value('output'), TAME_LINE);
        // These pick the public part out of a file that may hold the private key too.
        const isPublic = /^(x509|req|crl|verify)$/.test(command) && !args.has('text');
        return writeOrPrint(
          context,
          args.value('output'),
          isPublic ? OUTPUT : derived(readOperands(context, args.values('input'))),
        );
      },
    }),
    'gpg gpg2': program({
      options: {
        output: '-o= --output=',
        encrypt: '-c -e -s --symmetric --encrypt --sign --clearsign --clear-sign --store --enarmor',
        log: '--log-file=',
        exportSecret: '--export-secret-keys --export-secret-subkeys --export-secret-ssh-key',
        deleteSecret: '--delete-secret-keys --delete-secret-and-public-keys',
        showsNothing: `-b -k -K --detach-sign --verify --import --list-keys --list-secret-keys --fingerprint --export
          --recv-keys --gen-key --generate-key --quick-gen-key --quick-generate-key --edit-key --delete-keys`,
        valued: `-r= -R= -f= -F= -u= -z= -N= --recipient= --local-user= --default-key= --homedir= --keyring= --keyserver= --passphrase=
          --passphrase-file= --passphrase-fd= --pinentry-mode= --cipher-algo= --keyid-format=`,
      },
      run(context, args) {
        const output = args.value('output');
        for (const name of args.values('log')) context.files.append(name, derived());
        if (args.has('deleteSecret')) return context.hazard(hazards.deleteKey);
        if (args.has('showsNothing')) return writeOrPrint(context, output, OUTPUT);
        const keyring = below(context.variable('HOME'), '.gnupg/private-keys-v1.d');
        const content = derived(
          args.has('exportSecret') ? context.files.pack(keyring) : readOperands(context, args.operands),
        );
        const [name] = args.operands;
        return writeOrPrint(
          context,
          output ?? (name && args.has('encrypt') ? withText(name, `${name.text}.gpg`) : undefined),
          content,
        );
      },
    }),
    'age rage sops': program({
      options: {
        output: '-o= --output=',
        valued:
          '-r= -R= -i= -j= --recipient= --recipients-file= --identity= --age= --config= --input-type= --output-type=',
      },
      run: (context, args) =>
        writeOrPrint(context, args.value('output'), derived(readOperands(context, args.operands))),
    }),
    'ssh-keygen': program({
      options: {
        file: '-f=',
        inspect: '-l -y -e -i -B -L -Q -F= -Y= -s=',
        change: '-p -c -H -R=',
        type: '-t=',
        valued: '-a= -b= -C= -E= -I= -m= -M= -N= -n= -O= -P= -V= -z= -D= -r= -w= -Z=',
      },
      run(context, args) {
        if (args.has('inspect')) return OUTPUT;
        const usual = args.has('change') ? 'known_hosts' : `id_${args.value('type')?.text ?? 'ed25519'}`;
        const name = args.value('file') ?? below(context.variable('HOME'), `.ssh/${usual}`);
        if (args.has('change')) return context.files.edit(name);
        context.files.write(name, OUTPUT);
        return context.files.write(concat([name, literal('.pub')]), OUTPUT);
      },
    }),
    'ssh-add': () => EMPTY,
  },
};
