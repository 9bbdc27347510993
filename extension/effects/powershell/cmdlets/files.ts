import { baseName } from '../../../common/paths';
import { absolute, joinAll, joinPaths, partOf } from '../../code/paths';
import { glimpse } from '../../core/secret-flow';
import { concat, EMPTY, isKnown, literal, SOME_NAME, UNKNOWN, unknown, type Value, withText } from '../../core/value';
import type { Cmdlet, Cmdlets, Invocation } from '../cmdlet';
import { deleteFromRegistry } from '../hazards';
import { allOptions, asFile, asLines, computed, FILE, type Item, outcome, SCRIPT_BLOCK } from '../items';
import { childrenOf, filePath, isNarrowed, namedPaths, ON_PATHS, passes, PATH_PARAMETERS, pathIn } from '../paths';
import { pathsOf, providerOf, variableAt } from '../paths';

const isRegistry = (path: Value): boolean => /^(hk|registry)/.test(providerOf(path)?.drive ?? '');

/** One variable or all of them for a path on `Env:`; nothing of interest on the other drives that hold no files. */
function fromProvider({ shell }: Invocation, path: Value): Item[] | undefined {
  const provider = providerOf(path);
  if (provider?.drive !== 'env') return provider && [computed()];
  return /^$|^\*|\uFFFF/.test(provider.rest)
    ? [unknown({ kind: 'environment' })]
    : shell.variables.get(`env:${provider.rest.toLowerCase()}`);
}

function read(call: Invocation): Item[] {
  const { context, shell } = call;
  return pathsOf(call).flatMap((path) => {
    if (path.foundIn && !isKnown(path))
      return context.files.search(literal(path.foundIn.folder), { named: false, filter: path.foundIn.filter });
    return (
      fromProvider(call, path) ??
      (context.files.isFolder(path) ? [] : { ...shell.read(context, path), isAsRead: !call.has('delimiter') })
    );
  });
}

function define(call: Invocation, path: Value): void {
  const name = variableAt(path);
  const items = call.piped('value');
  if (name)
    call.shell.variables.set(
      name,
      name.startsWith('function:') ? items.map((it) => ({ ...it, type: SCRIPT_BLOCK })) : items,
    );
}

function writer(parameters: string, positional: string, mode: 'replaces' | 'appends' | 'passesOn'): Cmdlet {
  return {
    parameters: `${parameters} LiteralPath|PSPath|LP= Filter= Include= Exclude= Force Append
      NoClobber|NoOverwrite NoNewline`,
    positional,
    run(call) {
      const { context, shell } = call;
      const content = concat([asLines(call.piped('value')), literal('\n')]);
      const isNamed = call.has('path') || call.has('literalpath');
      for (const path of isNamed || call.has('value') ? pathsOf(call) : []) {
        if (providerOf(path)) define(call, path);
        else if (mode === 'appends' || call.isOn('append')) context.files.append(path, content);
        else if (!call.isOn('noclobber') || !context.files.locate(path)?.entry) shell.write(context, path, content);
      }
      if (call.has('variable')) shell.variables.set(call.value('variable').text.toLowerCase(), call.piped('value'));
      return mode === 'passesOn' || call.has('passthru') ? call.piped('value') : [];
    },
  };
}

function remove(call: Invocation): void {
  const { files, trace } = call.context;
  const recurses = call.has('recurse');
  const paths =
    recurses && isNarrowed(call) && (call.has('include') || call.has('filter')) ? listing(call, true) : pathsOf(call);
  for (const path of paths) {
    if (isRegistry(path)) deleteFromRegistry(call.context);
    if (providerOf(path)) continue;
    // Without -Recurse, PowerShell offers to delete a folder's content, and the default answer is yes.
    const entry = path.everythingIn === undefined && files.locate(path, false)?.entry;
    const isFullFolder = entry && entry.type === 'directory' && trace.disk.list(entry)?.length !== 0;
    files.remove(path, { recursive: recurses || Boolean(isFullFolder || (path.foundIn && path.everythingIn)) });
  }
}

function listing(call: Invocation, recurses: boolean): Item[] {
  const { context } = call;
  const isNamed = call.has('path') || call.has('literalpath') || call.input;
  const pattern = pathIn(call, 'path');
  const name = baseName(pattern.text);
  // With -Recurse, a wildcard in the last name is tried in every folder.
  if (recurses && call.items('path').length === 1 && /[*?]/.test(name) && !call.has('filter') && !providerOf(pattern)) {
    call.set('filter', [literal(name)]);
    call.set('path', [partOf(context, pattern, 'dir')]);
  }
  const hasWildcard = /[*?]/.test(call.value('path').text);
  return (isNamed ? namedPaths(call) : [literal('.')]).flatMap((path) => {
    const entry = context.files.locate(path)?.entry;
    const provided = fromProvider(call, path);
    if (provided) return provided;
    if (entry?.type === 'directory' ? recurses || !hasWildcard : !entry) return childrenOf(call, path, recurses);
    const everythingIn = isNarrowed(call) ? undefined : path.everythingIn;
    return passes(call, baseName(path.text)) ? [{ ...asFile(absolute(context, [path])), everythingIn }] : [];
  });
}

/** A parameter's values for one piped item: a script block computes them from it. */
function valuesFor(call: Invocation, name: string, item: Item): Value[] {
  const values = call
    .items(name)
    .flatMap((value) => (value.type === SCRIPT_BLOCK ? call.shell.runOn(value, item) : value));
  return allOptions(values).map((value) => filePath(call.context, value));
}

function transfer(operation: 'copy' | 'move'): Cmdlet {
  return {
    parameters: `${PATH_PARAMETERS} Destination= Recurse Container ToSession= FromSession=`,
    positional: 'Path Destination',
    run(call) {
      const { files } = call.context;
      // With piped files, the only value without a name is taken for the destination.
      if (call.input && !call.has('destination') && call.has('path')) {
        call.set('destination', call.items('path'));
        call.set('path', call.input);
      }
      for (const source of pathsOf(call).filter((path) => !providerOf(path))) {
        for (const target of call.has('destination') ? valuesFor(call, 'destination', source) : [literal('.')]) {
          if (call.has('tosession')) call.context.connect(unknown(), { body: files.pack(source) });
          else
            files[operation](source, files.nameIn(target, source), {
              overwrites: operation === 'copy' || call.has('force'),
            });
        }
      }
    },
  };
}

function create(call: Invocation, type = call.value('itemtype').text.toLowerCase()): Item[] {
  const { context } = call;
  const { files } = context;
  const folders = call.has('path') ? allOptions(call.items('path')) : [literal('.')];
  for (const path of folders) define(call, concat([path, call.value('name')]));
  return folders
    .filter((path) => !providerOf(path))
    .map((folder) => {
      const path = filePath(context, joinAll([folder, call.value('name')]));
      const value = asLines(call.piped('value'));
      if (type.startsWith('d')) files.create(path, 'directory');
      else if (/^[sjh]/.test(type)) files.symlink(filePath(context, value), path, { overwrites: call.has('force') });
      else if (call.has('force') || (isKnown(path) && !files.locate(path)?.entry)) files.write(path, value);
      return asFile(absolute(context, [path]));
    });
}

function search(call: Invocation): Item[] {
  const { files } = call.context;
  const isNamed = call.has('path') || call.has('literalpath');
  const input = call.piped('inputobject');
  if (!isNamed && !input.some((item) => item.type === FILE)) return [computed(input)];
  const paths = pathsOf(call);
  const listings = new Set(paths.flatMap(({ foundIn }) => foundIn ?? []));
  const found = [
    ...[...listings].map(({ folder, filter }) => files.search(literal(folder), { named: !call.has('raw'), filter })),
    ...paths.filter((path) => !path.foundIn && !files.isFolder(path)).map((path) => computed([files.read(path)])),
  ];
  if (!call.has('quiet')) return found;
  glimpse(call.context, concat(found), 'count');
  return outcome(undefined);
}

const NEW_ITEM = { parameters: 'Path= Name= ItemType|Type= Value|Target= Force', positional: 'Path' };

export const fileCmdlets: Cmdlets = {
  'Get-Content gc cat type': {
    parameters: `${PATH_PARAMETERS} ReadCount= TotalCount|First|Head= Tail|Last= Delimiter= Stream= Wait Raw
      AsByteStream`,
    positional: 'Path',
    run: read,
  },
  'Select-Xml': {
    parameters: `XPath= ${PATH_PARAMETERS}`,
    positional: 'XPath Path',
    run: (call) => computed(call.has('path') || call.has('literalpath') ? read(call) : call.input),
  },
  'Import-Csv ipcsv Import-Clixml Import-PowerShellDataFile Format-Hex fhx ConvertFrom-Markdown more': {
    parameters: `${PATH_PARAMETERS} Delimiter= Header= Count= Offset=`,
    positional: 'Path Delimiter',
    run: (call) => computed(call.input && !call.input.some(({ type }) => type === FILE) ? call.input : read(call)),
  },
  'Select-String sls': {
    parameters: `Pattern= ${PATH_PARAMETERS} InputObject= Context= Culture= Raw SimpleMatch CaseSensitive Quiet
      List NotMatch AllMatches`,
    positional: 'Pattern Path',
    run: search,
  },
  'Set-Content sc Set-Item si': writer('Path= Value= Stream=', 'Path Value', 'replaces'),
  'Add-Content ac': writer('Path= Value= Stream=', 'Path Value', 'appends'),
  'Out-File Export-Csv epcsv Export-Clixml Export-Alias Start-Transcript': writer(
    'Path|FilePath= Value|InputObject= Width= Depth= Delimiter= UseQuotes|UQ= QuoteFields|QF= OutputDirectory= NoTypeInformation|NTI',
    'Path Delimiter',
    'replaces',
  ),
  'Tee-Object tee': writer('Path|FilePath= Value|InputObject= Variable=', 'Path', 'passesOn'),
  'Clear-Content clc': {
    ...ON_PATHS,
    run(call) {
      for (const path of pathsOf(call)) if (!providerOf(path)) call.context.files.write(path, EMPTY);
    },
  },
  'Remove-Item ri rm rmdir rd del erase': {
    parameters: `${PATH_PARAMETERS} Recurse Stream=`,
    positional: 'Path',
    run: remove,
  },
  'Remove-ItemProperty rp Clear-ItemProperty clp Clear-Item cli': {
    parameters: `${PATH_PARAMETERS} Name=`,
    positional: 'Path Name',
    run: (call) => (pathsOf(call).some(isRegistry) ? deleteFromRegistry(call.context) : undefined),
  },
  'Copy-Item cpi cp copy': transfer('copy'),
  'Move-Item mi mv move': transfer('move'),
  'Rename-Item rni ren': {
    parameters: `${PATH_PARAMETERS} NewName=`,
    positional: 'Path NewName',
    run(call) {
      const { context } = call;
      for (const source of pathsOf(call).filter((path) => !providerOf(path))) {
        for (const name of valuesFor(call, 'newname', source)) {
          // It never replaces a file, so an unknown new name loses nothing.
          const newName = withText(name, baseName(name.text).replaceAll(UNKNOWN, SOME_NAME));
          context.files.move(source, joinPaths([partOf(context, source, 'dir'), newName]), { overwrites: false });
        }
      }
    },
  },
  'New-Item ni': { ...NEW_ITEM, run: (call) => create(call) },
  'mkdir md': { ...NEW_ITEM, run: (call) => create(call, 'directory') },
  'New-TemporaryFile': { run: ({ context }) => asFile(context.files.createTemporary('file')) },
  'Get-ChildItem gci ls dir': {
    parameters: `${PATH_PARAMETERS} Recurse|s|r Depth= Name Attributes= FollowSymlink Directory|ad File|af
      Hidden|ah|h ReadOnly|ar System|as`,
    positional: 'Path Filter',
    run: (call) => listing(call, call.has('recurse') || call.has('depth')),
  },
  'Get-Item gi Resolve-Path rvpa Convert-Path cvpa': {
    ...ON_PATHS,
    run: (call) =>
      pathsOf(call).flatMap(
        (path) =>
          fromProvider(call, path) ?? { ...asFile(absolute(call.context, [path])), everythingIn: path.everythingIn },
      ),
  },
  'Set-Acl': {
    parameters: `${PATH_PARAMETERS} AclObject=`,
    positional: 'Path AclObject',
    run: (call) => pathsOf(call).forEach((path) => call.context.files.changePermissions(path, { recursive: false })),
  },
  'Compress-Archive': {
    parameters: `${PATH_PARAMETERS} DestinationPath= CompressionLevel= Update`,
    positional: 'Path DestinationPath',
    run(call) {
      const { files } = call.context;
      const content = computed(pathsOf(call).map((path) => files.pack(path)));
      const archive = pathIn(call, 'destinationpath');
      if (call.has('update')) files.append(archive, content);
      else if (call.has('force') || !files.locate(archive)?.entry) files.write(archive, content);
    },
  },
  'Expand-Archive': {
    parameters: `${PATH_PARAMETERS} DestinationPath=`,
    positional: 'Path DestinationPath',
    run(call) {
      const { files } = call.context;
      for (const path of pathsOf(call)) files.read(path);
      const folder = pathIn(call, 'destinationpath');
      if (call.has('force')) call.context.mayOverwrite(folder);
      if (files.isFolder(folder)) files.record('edit', folder);
      else files.create(folder, 'directory');
    },
  },
};
