import { byNames } from '../core/by-names';
import { decode } from '../code/common-actions';
import { members } from '../code/code-language';
import { absolute, currentFolder, homeFolder, joinAll, joinPaths, matchesIn, partOf } from '../code/paths';
import type { Context } from '../core/context';
import { commonHazards } from '../core/hazard';
import { consumed } from '../core/secret-flow';
import {
  concat,
  derived,
  EMPTY,
  hasOrigin,
  isKnown,
  literal,
  SOME_NAME,
  unknown,
  type Value,
  withText,
} from '../core/value';
import { splitWords } from './cmd/words';
import { deleteFromRegistry } from './hazards';
import {
  allOptions,
  alone,
  asArray,
  asFile,
  asLines,
  asText,
  computed,
  entryOf,
  FILE,
  holds,
  type Item,
  outcome,
} from './items';
import { hashtable, oneOf, SCRIPT_BLOCK, SOME_NUMBER } from './items';
import { shortTypeName } from './parse-expressions';
import type { Shell } from './shell';

interface Access {
  shell: Shell;
  context: Context;
  self: Item;
  /** The text of an argument. */
  at(index: number): Value;
  args: Item[][];
}

// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
type Member = (access: Access) => Item[] | Item | void;

/** The type of `[io.file]` itself, whose members are static. */
export const staticType = (name: string): string => `[${name}]`;
export const COMMAND = 'commandinfo';
export const WMI_OBJECT = 'wmi';
const MAX_TEXT_LENGTH = 1024;

const isTrue = ({ text }: Value): boolean => text !== '' && text !== 'False';
const onSelf =
  (member: Member): Member =>
  (access) =>
    member({ ...access, at: (index) => (index === 0 ? access.self : access.at(index - 1)) });
const part =
  (name: Parameters<typeof partOf>[2]): Member =>
  ({ context, at }) =>
    partOf(context, at(0), name);
const onText =
  (compute: (text: string, first: string, second: string) => Item[]): Member =>
  ({ self, at }) =>
    [self, at(0), at(1)].every((it) => isKnown(it) && it.text.length < MAX_TEXT_LENGTH)
      ? compute(self.text, at(0).text, at(1).text)
      : self.text === SOME_NAME && !/[/\\]/.test(at(1).text)
        ? SOME_NUMBER
        : undefined;

const read: Member = ({ shell, context, at }) => shell.read(context, at(0));
const truncate: Member = ({ context, at }) => {
  context.files.write(at(0), EMPTY);
  return { ...at(0), type: 'io.streamwriter' };
};
const append: Member = ({ context, at, args }) => {
  context.files.append(at(0), asLines(args[1] ?? []));
  return { ...at(0), type: 'io.streamwriter' };
};
const remove: Member = ({ context, at }) => context.files.remove(at(0), { recursive: isTrue(at(1)) });
const move: Member = ({ context, at }) => context.files.move(at(0), at(1), { overwrites: isTrue(at(2)) });
const copy: Member = ({ context, at }) => context.files.copy(at(0), at(1), { overwrites: isTrue(at(2)) });
const open: Member = (access) =>
  /^(create|truncate)$/i.test(access.at(1).text)
    ? truncate(access)
    : /^append$/i.test(access.at(1).text)
      ? append({ ...access, args: [] })
      : read(access);
const list: Member = ({ context, at }) =>
  matchesIn(context, at(0), `${isTrue(at(2)) ? '**/' : ''}${at(1).text || '*'}`).map(asFile);

/** Changes an object in place, as its methods do. */
function absorb(self: Item, added: readonly Item[]): void {
  Object.assign(self, { origins: computed([self, ...added]).origins });
}

const SPECIAL_FOLDERS = byNames({
  userprofile: '',
  'mydocuments personal': 'Documents',
  desktop: 'Desktop',
  applicationdata: 'AppData/Roaming',
  localapplicationdata: 'AppData/Local',
});

/** By type and name in lower case. `*` is any object. */
const MEMBERS = byNames<Member>({
  [`${members('[io.file]', 'readalltext readalllines readallbytes readlines openread opentext')} [io.streamreader].new`]:
    read,
  [members('[io.file]', 'writealltext writealllines writeallbytes')]: ({ shell, context, at, args }) =>
    shell.write(context, at(0), asLines(args[1] ?? [])),
  [members('[io.file]', 'appendalltext appendalllines appendtext')]: append,
  [members('[io.file]', 'create createtext openwrite')]: truncate,
  '[io.streamwriter].new': (access) => (isTrue(access.at(1)) ? append({ ...access, args: [] }) : truncate(access)),
  '[io.file].open [io.filestream].new': open,
  [members('io.streamwriter', 'write writeline')]: onSelf(({ context, at }) => context.files.append(at(0), at(1))),
  '[io.file].delete [io.directory].delete [microsoft.visualbasic.fileio.filesystem].deletefile': remove,
  [`[microsoft.visualbasic.fileio.filesystem].deletedirectory scripting.filesystemobject.deletefolder
    scripting.filesystemobject.deletefile`]: ({ context, at }) => context.files.remove(at(0), { recursive: true }),
  '[io.file].move [io.directory].move': move,
  '[io.file].replace': ({ context, at }) => context.files.move(at(0), at(1)),
  '[io.file].copy': copy,
  '[io.directory].createdirectory': ({ context, at }) => {
    context.files.create(at(0), 'directory');
    return asFile(at(0));
  },
  [members('[io.directory]', 'getfiles getdirectories enumeratefiles getfilesystementries')]: list,
  '[io.compression.zipfile].createfromdirectory': ({ context: { files }, at }) => files.write(at(1), files.pack(at(0))),
  [members('xml xml.xmldocument', 'load')]: ({ shell, context, self, at }) =>
    absorb(self, [shell.read(context, at(0))]),
  [members('xml xml.xmldocument', 'save')]: ({ shell, context, self, at }) => shell.write(context, at(0), self),
  '[io.fileinfo].new [io.directoryinfo].new': ({ at }) => asFile(at(0)),

  [members(FILE, 'fullname path pspath providerpath tostring')]: ({ self }) => ({ ...self, type: FILE }),
  [`${FILE}.name`]: onSelf(part('base')),
  [`${FILE}.basename`]: onSelf(part('name')),
  [`${FILE}.extension`]: onSelf(part('ext')),
  [members(FILE, 'directory directoryname parent')]: ({ context, self }) => asFile(partOf(context, self, 'dir')),
  [`${FILE}.psiscontainer`]: ({ context, self }) => outcome(isKnown(self) ? context.files.isFolder(self) : undefined),
  [`${FILE}.delete`]: onSelf(remove),
  [`${FILE}.moveto`]: onSelf(move),
  [`${FILE}.copyto`]: onSelf(copy),
  [members(FILE, 'opentext openread')]: onSelf(read),
  [members(FILE, 'create createtext openwrite')]: onSelf(truncate),

  '[io.path].combine': ({ args }) => joinPaths(args.flat()),
  '[io.path].join': ({ args }) => joinAll(args.flat()),
  '[io.path].getfullpath': ({ context, at }) => absolute(context, [at(0)]),
  '[io.path].getfilename': part('base'),
  '[io.path].getfilenamewithoutextension': part('name'),
  '[io.path].getextension': part('ext'),
  '[io.path].changeextension': ({ context, at }) => {
    const extension = withText(at(1), at(1).text.replace(/^(?=[^.])/, '.'));
    return joinAll([partOf(context, at(0), 'dir'), concat([partOf(context, at(0), 'name'), extension])]);
  },
  '[io.path].getdirectoryname': part('dir'),
  '[io.path].gettemppath': ({ context }) => literal(`${context.trace.environment.tempFolder}/`),
  '[io.path].gettempfilename': ({ context }) => context.files.createTemporary('file'),
  '[io.path].getrandomfilename [guid].newguid [datetime].now [datetime].utcnow *.count *.length': () => SOME_NUMBER,
  '[environment].currentdirectory [io.directory].getcurrentdirectory': ({ context }) => currentFolder(context),
  '[environment].getenvironmentvariables': () => unknown({ kind: 'environment' }),
  '[environment].getenvironmentvariable': ({ shell, at }) => shell.variables.get(`env:${at(0).text.toLowerCase()}`),
  '[environment].setenvironmentvariable': ({ shell, at }) =>
    shell.variables.set(`env:${at(0).text.toLowerCase()}`, [at(1)]),
  '[environment].expandenvironmentvariables': ({ shell, at }) =>
    concat(
      at(0)
        .text.split(/%(\w+)%/)
        .map((piece, index) =>
          index % 2
            ? asText(shell.evaluate({ kind: 'variable', name: `env:${piece.toLowerCase()}` }))
            : withText(at(0), piece),
        ),
    ),
  '[environment].getfolderpath': ({ context, at }) => {
    const folder = SPECIAL_FOLDERS.get(at(0).text.toLowerCase());
    return folder === undefined ? undefined : joinAll([homeFolder(context), literal(folder)]);
  },
  [members('[console]', 'write writeline')]: ({ shell, args }) => shell.print(args.flat()),
  '[convert].frombase64string': ({ at }) => withText(derived(at(0)), decode(at(0), 'base64').text.replaceAll('\0', '')),
  '*.getstring *.getbytes [uri].new': ({ at }) => at(0),
  '[scriptblock].create *.newscriptblock': ({ at }) => ({ ...at(0), type: SCRIPT_BLOCK }),
  '*.invokescript *.addscript': ({ shell, at }) => shell.runText(at(0)),
  [members(SCRIPT_BLOCK, 'invoke invokereturnasis')]: ({ shell, context, self, args }) =>
    shell.commands.run(
      context,
      self,
      args.map((items) => ({ items })),
    ),
  '[diagnostics.process].start': ({ context, at }) => context.spawn([at(0), ...splitWords(at(1))]),
  'wscript.shell.run wscript.shell.exec': ({ context, at }) => context.interpret('cmd', at(0)),
  '[diagnostics.process].getprocessesbyname': () => unknown({ kind: 'processes' }),
  '*.kill *.terminate': ({ context, self }) =>
    hasOrigin(self, 'processes') ? context.hazard(commonHazards.killByName) : undefined,
  [`*.win32shutdown ${members(WMI_OBJECT, 'reboot shutdown')}`]: ({ context }) => context.hazard(commonHazards.power),
  [`${WMI_OBJECT}.create`]: ({ context, at }) => context.spawn(splitWords(at(0))),
  [members(COMMAND, 'source path name definition')]: ({ self }) => self,
  '*.deletesubkey *.deletesubkeytree': ({ context }) => deleteFromRegistry(context),

  [`*.downloadstring *.downloaddata *.getstringasync *.getasync net.webclient.openread
    [net.webrequest].create [net.sockets.tcpclient].new`]: ({ context, at }) => context.connect(at(0)),
  '*.downloadfile': ({ context, at }) => context.files.write(at(1), context.connect(at(0))),
  '*.uploadstring *.uploaddata *.uploadvalues *.postasync *.putasync': ({ context, at, args }) =>
    context.connect(at(0), { body: asText(args.slice(1).flat()) }),
  '*.uploadfile': ({ context, at, args }) => context.connect(at(0), { body: context.files.pack(at(args.length - 1)) }),

  '*.tostring *.trim *.guid': ({ self }) => withText(self, self.text.trim()),
  '*.path *.filename *.linenumber': ({ self }) => (hasOrigin(self, 'matches') ? computed() : undefined),
  '*.name *.key': ({ self }) => (hasOrigin(self, 'environment') ? computed() : undefined),
  '*.keys': ({ self }) => self.entries?.map(([key]) => literal(key)) ?? computed(),
  '*.values': ({ self }) => self.entries?.flatMap(([, items]) => items),
  '*.getenumerator': ({ self }) =>
    self.entries?.map(([key, items]) =>
      hashtable([
        ['key', [literal(key)]],
        ['name', [literal(key)]],
        ['value', items],
      ]),
    ),
  '*.split': onText((text, separator) => (separator.length === 1 ? text.split(separator).map(literal) : [computed()])),
  '[string].concat': ({ args }) => asText(args.flat(), ''),
  '[string].join': ({ args, at }) =>
    at(0).text.length < MAX_TEXT_LENGTH ? asText(args.slice(1).flat(), at(0).text) : undefined,
  // A builder keeps the data that is put into it.
  [members('*', 'append appendline')]: ({ self, args }) =>
    self.type === undefined || isKnown(self) ? undefined : absorb(self, args.flat()),
  '*.substring': onText((text, start, length) =>
    /^\d+$/.test(start + length)
      ? [literal(text.slice(Number(start)).slice(0, length ? Number(length) : undefined))]
      : [computed()],
  ),
  '*.contains': onText((text, piece) => (/[/\\]/.test(piece) ? outcome(undefined) : outcome(text.includes(piece)))),
  '*.tolower': onText((text) => [literal(text.toLowerCase())]),
  '*.replace': onText((text, old, replacement) => [literal(text.split(old).join(replacement))]),
  '*.endswith': onText((text, end) => outcome(text.endsWith(end))),
  '*.startswith': onText((text, start) => outcome(text.startsWith(start))),
  '*.foreach': ({ shell, self, args }) => shell.runOn(args[0]?.[0] ?? computed(), self),
  '*.where': ({ shell, self, args }) =>
    holds(shell.runOn(args[0]?.[0] ?? computed(), self)) === false ? [] : { ...self, everythingIn: undefined },
});

/** A property, an element or the result of a method, of each of `objects`. */
export function memberOf(shell: Shell, context: Context, objects: Item[], written: string, args?: Item[][]): Item[] {
  const name = written.toLowerCase();
  if (/^-?\d+$/.test(name) && objects.every(isKnown)) return objects.slice(Number(name)).slice(0, 1).map(alone);
  if (name === SOME_NAME && !args && objects.length > 1) return oneOf(objects.map((item) => [alone(item)]));
  if (args && !isKnown(literal(name))) context.unknown('command');
  return allOptions(objects).flatMap((self) => {
    const member = MEMBERS.get(`${self.type}.${name}`) ?? MEMBERS.get(`*.${name}`);
    const entry = args ? undefined : entryOf(self, name);
    if (entry) return entry;
    // A method that is only named may be called later, through `Invoke`.
    if (name === 'delete' && (member ? !args : args)) context.unknown('delete');
    // The members of an enumeration stand for their names.
    if (!member && !args && /^\[.*(mode|option|specialfolder)\]$/.test(self.type ?? '')) return literal(written);
    const [first = [], ...rest] = args ?? [];
    return (first[0]?.options ?? [undefined]).flatMap((option) => {
      const given = args ? [option ? [option] : first, ...rest] : [];
      const at = (index: number): Value => asText(given[index] ?? []);
      return member?.({ shell, context, self, args: given, at }) ?? computed([self, ...given.flat()]);
    });
  });
}

export function cast(type: string, items: Item[]): Item[] {
  switch (type) {
    case 'void':
      return [];
    case 'array':
      return asArray(items);
    case 'type':
      return items.map(({ text }) => ({ ...computed(), type: staticType(shortTypeName(text)) }));
    case 'bool':
      return items.map((item) => ({ ...item, origins: consumed(item).origins }));
    case 'xml':
      return [{ ...computed(items), type }];
    case 'char':
      return items.map((item) =>
        /^\d{1,4}$/.test(item.text) ? literal(String.fromCharCode(Number(item.text))) : item,
      );
    default:
      return type === FILE || type === 'io.directoryinfo' ? items.map(asFile) : items;
  }
}

export function construct(shell: Shell, context: Context, type: string, args: Item[][]): Item[] {
  if (/^collections\.(arraylist|generic\.(list|hashset|queue|stack))\b/.test(type)) return asArray(args.flat());
  if (!MEMBERS.has(`${staticType(type)}.new`)) return [{ ...computed(args.flat()), type }];
  return memberOf(shell, context, [{ ...computed(), type: staticType(type) }], 'new', args);
}
