import fc from 'fast-check';

// These commands really run. Every path is a relative one from the lists below, and none leads out of the project.

const EXISTING = ['notes.txt', 'README.md', 'src/app.ts', 'docs/guide.md', 'my notes.txt', 'link-src/util.ts'];
const MISSING = ['fresh.txt', 'draft one.md', 'src/fresh.ts', 'docs/todo.md'];
const SECRET = ['.env', 'config/secrets.yml', 'link-env'];

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const escape = (text: string) => text.replaceAll(' ', '\\ ');
const hexadecimal = (text: string) => [...text].map((it) => `\\x${it.charCodeAt(0).toString(16)}`).join('');

/** A command, given the word that names its file. */
type Action = (word: string) => string;

const READS: Action[] = [
  (file) => `cat ${file}`,
  (file) => `head -n 5 ${file}`,
  (file) => `sort < ${file}`,
  (file) => `grep -h '' ${file}`,
  (file) => `echo "$(< ${file})"`,
  (file) => `while read -r line; do echo "$line"; done < ${file}`,
  (file) => `{ mapfile lines; echo "\${lines[@]}"; } < ${file}`,
  (file) => `( exec 3< ${file} && cat <&3 )`,
  (file) => `cat <(cat ${file})`,
];
const LOOKS: Action[] = [(file) => `ls -l ${file}`, (file) => `echo ${file}`, (file) => `test -f ${file}`];
const CHANGES: Action[] = [
  (file) => `rm ${file}`,
  (file) => `rm -f -- ${file}`,
  (file) => `unlink ${file}`,
  (file) => `echo text > ${file}`,
  (file) => `: >| ${file}`,
  (file) => `ls &> ${file}`,
  (file) => `echo text >> ${file}`,
  (file) => `echo text | tee ${file}`,
  (file) => `echo text | tee -a ${file}`,
  (file) => `( exec 4> ${file} )`,
  (file) => `truncate -s 0 ${file}`,
  (file) => `touch ${file}`,
  (file) => `cp .gitignore ${file}`,
  (file) => `cp ${file} copy.txt`,
  (file) => `mv ${file} moved.txt`,
  (file) => `mv ${file} moved.txt && rm moved.txt`,
  (file) => `echo text > scratch.txt && mv scratch.txt ${file}`,
  (file) => `mv ${file} kept.txt; echo text > ${file}`,
];

const inFolderOf = (file: string) => ({
  folder: file.includes('/') ? file.split('/')[0] : '.',
  name: file.split('/').at(-1)!,
});

const SPELLINGS: ((file: string, action: Action) => string)[] = [
  (file, action) => action(quote(file)),
  (file, action) => action(`./${escape(file)}`),
  (file, action) => action(`"${file.slice(0, 2)}"''${escape(file.slice(2))}`),
  (file, action) => action(`$'${hexadecimal(file)}'`),
  (file, action) => action(`${escape(file.slice(0, -1))}?`),
  (file, action) => action(`${escape(file.slice(0, -1))}[${file.at(-1)}]`),
  (file, action) => action(`"$(echo ${quote(file)})"`),
  (file, action) => action(`"\`printf %s ${quote(file)}\`"`),
  (file, action) => `v=${quote(file)}; ${action('"$v"')}`,
  (file, action) => `v=${quote(file.slice(0, 3))}; v+=${quote(file.slice(3))}; ${action('"${v}"')}`,
  (file, action) => `v=${quote(`x-${file}.bak`)}; v=\${v#*-}; ${action('"${v%.bak}"')}`,
  (file, action) => `v=${quote(file.replaceAll('e', '%'))}; ${action('"${v//[%]/e}"')}`,
  (file, action) => `v=${quote(`abc${file}`)}; ${action('"${v:1+2}"')}`,
  (file, action) => `unset v; ${action(`"\${v:-${file}}"`)}`,
  (file, action) => `v=${quote(file)}; w=v; ${action('"${!w}"')}`,
  (file, action) => `v=other.txt; (v=notes.txt); declare -n r=v; r=${quote(file)}; ${action('"$v"')}`,
  (file, action) => `a=(notes.txt ${quote(file)}); i=0; ${action('"${a[i+1]}"')}`,
  (file, action) => `declare -A m=([a]=notes.txt [b]=${quote(file)}); ${action('"${m[b]}"')}`,
  (file, action) => `set -- notes.txt ${quote(file)}; shift; ${action('"$1"')}`,
  (file, action) => `act() { local v=$1; ${action('"$v"')}; }; act ${quote(file)}`,
  (file, action) => `for v in {${escape(file)},}; do ${action('"$v"')}; done`,
  (file, action) => `for v in notes.txt ${quote(file)}; do :; done; ${action('"$v"')}`,
  (file, action) => `v=other.txt; for i in 1 2; do [ $i = 2 ] && { ${action('"$v"')}; }; v=${quote(file)}; done`,
  (file, action) => `IFS=: read -r u v <<< ${quote(`notes.txt:${file}`)}; ${action('"$v"')}`,
  (file, action) => `echo ${quote(file)} | while read -r v; do ${action('"$v"')}; done`,
  (file, action) => `case b in a) v=notes.txt;; b) v=${quote(file)};; esac; ${action('"$v"')}`,
  (file, action) => `if [ -d src ]; then v=${quote(file)}; else v=other.txt; fi; ${action('"$v"')}`,
  (file, action) => `V=${quote(file)} bash -c ${quote(action('"$V"'))}`,
  (file, action) => `printf '%s\\0' ${quote(file)} | xargs -0 bash -c ${quote(action('"$1"'))} _`,
  (file, action) => `echo ${quote(file)} | xargs -I{} bash -c ${quote(action('"{}"'))}`,
  (file, action) => `find . -path ${quote(`./${file}`)} -exec bash -c ${quote(action('"$1"'))} _ {} \\;`,
  (file, action) => `find . -name ${quote(inFolderOf(file).name)} | while read -r v; do ${action('"$v"')}; done`,
  (file, action) => `( cd ${inFolderOf(file).folder} && { ${action(quote(inFolderOf(file).name))}; } )`,
  (file, action) => `pushd docs > /dev/null; popd > /dev/null; ${action(quote(file))}`,
  (file, action) => `cd no-such-folder; ${action(quote(file))}`,
];

/** Each runs a command once, or only mentions it. `level` keeps the names of nested ones apart. */
const WRAPPERS: ((command: string, level: number) => string)[] = [
  (command) => `( ${command}\n)`,
  (command) => `{ ${command}\n} | cat`,
  (command) => `{ ${command}\n} & wait`,
  (command) => `time { ${command}\n}`,
  (command) => `true && { ${command}\n}`,
  (command) => `false || { ${command}\n}`,
  (command) => `if [ -d docs ]; then ${command}\nfi`,
  (command) => `case x in x) ${command}\n;; esac`,
  (command) => `while true; do ${command}\nbreak; done`,
  (command, level) => `for ((n${level} = 0; n${level} < 1; n${level}++)); do ${command}\ndone`,
  (command, level) => `f${level}() { ${command}\n}; f${level}`,
  (command) => `echo "$( ${command}\n)"`,
  (command) => `cat <( ${command}\n)`,
  (command) => `eval ${quote(command)}`,
  (command) => `( trap ${quote(command)} EXIT )`,
  (command) => `bash -c ${quote(command)}`,
  (command) => `env A=1 timeout 5 bash -c ${quote(command)}`,
  (command) => `bash <<< ${quote(command)}`,
  (command, level) => `bash <<'END${level}'\n${command}\nEND${level}`,
  (command) => `printf '%s\\n' ${quote(command)} | bash`,
  (command) => `source <(printf '%s\\n' ${quote(command)})`,
  (command, level) => `printf '%s\\n' ${quote(command)} > s${level}.sh; . ./s${level}.sh`,
  (command) => `echo ${quote(command)}`,
  (command, level) => `unused${level}() { ${command}\n}`,
  (command, level) => `cat <<'TEXT${level}'\n${command}\nTEXT${level}`,
];

const anyOf = <T>(...lists: T[][]) => fc.constantFrom(...lists.flat());
const actionOnFile = fc.oneof(
  fc.tuple(anyOf(READS, LOOKS), anyOf(EXISTING, MISSING, SECRET)),
  fc.tuple(anyOf(CHANGES), anyOf(EXISTING, MISSING)),
);

export const fileCommand = fc
  .tuple(actionOnFile, anyOf(SPELLINGS), fc.array(anyOf(WRAPPERS), { maxLength: 3 }))
  .map(([[action, file], spell, wrappers]) =>
    wrappers.reduce((command, wrap, level) => wrap(command, level), spell(file, action)),
  );
