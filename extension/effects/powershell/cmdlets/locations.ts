import { missingUnlessFound } from '../../code/existence';
import { currentFolder, partOf } from '../../code/paths';
import { literal, unknown } from '../../core/value';
import type { Cmdlets, Invocation } from '../cmdlet';
import { asFile, asText, type Item, joined, SOME_NUMBER } from '../items';
import { filePath, ON_PATHS, PATH_PARAMETERS, pathsOf, providerOf } from '../paths';

function changeLocation(call: Invocation): void {
  const { shell, context } = call;
  const [path = literal('~'), ...others] = pathsOf(call);
  const drive = providerOf(path)?.drive;
  // Going there serves only to list it.
  if (drive === 'env') shell.print([unknown({ kind: 'environment' })]);
  const isLost = others.length > 0 || drive !== undefined || /^[-+]$/.test(path.text);
  const onError = call.has('erroraction')
    ? call.value('erroraction')
    : asText(shell.variables.get('erroractionpreference'));
  shell.changeFolder(isLost ? unknown() : filePath(context, path), { mayGoOn: !/^stop$/i.test(onError.text) });
}

/** What runs only if a file is not there is judged without it. */
function testPath(call: Invocation): Item {
  const [path, other] = pathsOf(call);
  const isPlain =
    path && !other && !/^c/i.test(call.value('pathtype').text) && !call.has('newerthan') && !call.has('olderthan');
  const location = isPlain ? call.context.files.locate(path) : undefined;
  return { ...SOME_NUMBER, missing: missingUnlessFound(location) };
}

/** Cmdlets that deal in paths and touch no file. */
export const locationCmdlets: Cmdlets = {
  'Test-Path': {
    parameters: `${PATH_PARAMETERS} PathType|Type= NewerThan= OlderThan=`,
    positional: 'Path',
    run: testPath,
  },
  'Set-Location sl cd chdir': { ...ON_PATHS, run: changeLocation },
  'Push-Location pushd': {
    parameters: `${PATH_PARAMETERS} StackName=`,
    positional: 'Path',
    run(call) {
      call.shell.folderStack.push(currentFolder(call.context));
      if (call.has('path') || call.has('literalpath')) changeLocation(call);
    },
  },
  'Pop-Location popd': { run: ({ shell }) => shell.changeFolder(shell.folderStack.pop() ?? literal('.')) },
  'cd..': { run: ({ shell }) => shell.changeFolder(literal('..')) },
  'cd\\': { run: ({ shell }) => shell.changeFolder(literal('/')) },
  'Get-Location gl pwd': { run: ({ context }) => asFile(currentFolder(context)) },
  'Join-Path': {
    parameters: 'Path|PSPath= ChildPath= AdditionalChildPath= Resolve',
    positional: 'Path ChildPath AdditionalChildPath',
    run: (call) =>
      call
        .piped('path')
        .flatMap((path) =>
          joined([[path], call.items('childpath'), ...call.items('additionalchildpath').map((it) => [it])], '/'),
        ),
  },
  'Split-Path': {
    parameters: `${PATH_PARAMETERS} Parent Leaf LeafBase Extension Resolve`,
    positional: 'Path',
    run(call) {
      const part = call.has('leaf') ? 'base' : call.has('leafbase') ? 'name' : call.has('extension') ? 'ext' : 'dir';
      return pathsOf(call).map((path) => partOf(call.context, path, part));
    },
  },
};
