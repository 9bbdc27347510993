import { concat, derived, isKnown, reshaped, unknown } from '../../core/value';
import type { Cmdlet, Cmdlets, Invocation } from '../cmdlet';
import { COMMAND, construct, memberOf } from '../dotnet';
import { alone, asLines, asText, computed, hashtable, holds, type Item, SCRIPT_BLOCK, SOME_NUMBER } from '../items';
import { operate } from '../operators';
import { shortTypeName } from '../parse-expressions';
import { filePath } from '../paths';
import { productionHazards } from '../../programs/services/production-hazards';
import { changesServer } from '../../programs/services/server-changes';
import { onServer } from '../../programs/services/ssh';

const COMPARISONS = 'eq ne like notlike match notmatch in notin gt ge lt le contains notcontains'.split(' ');

const given = ({ args, input = [] }: Invocation): Item[] => [...input, ...args.flatMap(({ items }) => items ?? [])];
/** Some of a folder's items are no longer all of it. */
const narrowed = (items: readonly Item[]): Item[] => items.map((item) => ({ ...alone(item), everythingIn: undefined }));

function where(call: Invocation): Item[] {
  const { shell, context } = call;
  const [test = computed()] = call.items('property');
  const comparison = COMPARISONS.find((name) => call.has(name));
  const outcomeFor = (item: Item): Item[] => {
    if (test.type === SCRIPT_BLOCK) return shell.runOn(test, item);
    return comparison
      ? operate(shell, `-${comparison}`, memberOf(shell, context, [item], test.text), call.items('value'))
      : [];
  };
  return narrowed(
    shell.flow.each(call.piped('inputobject'), (item) => (holds(outcomeFor(item)) === false ? [] : [item])),
  );
}

function forEach(call: Invocation): Item[] {
  const { shell, context } = call;
  const [first, ...rest] = call.items('process');
  const input = call.piped('inputobject');
  if (first && first.type !== SCRIPT_BLOCK)
    return memberOf(
      shell,
      context,
      input,
      first.text,
      rest.length > 0 || /^delete$/i.test(first.text) ? rest.map((it) => [it]) : undefined,
    );
  const once = (name: string): Item[] => call.items(name).flatMap((block) => shell.runOn(block, computed()));
  return [
    ...once('begin'),
    ...shell.flow.each(input, (item) => call.items('process').flatMap((block) => shell.runOn(block, item))),
    ...once('end'),
  ];
}

/** Follows the script blocks that compute a key or a column from each item, and returns what they give. */
function calculated({ shell, args, input = [] }: Invocation): Item[] {
  const blocks = args
    .flatMap(({ items = [] }) => items)
    .flatMap((item) => item.entries?.flatMap(([, items]) => items) ?? item)
    .filter(({ type }) => type === SCRIPT_BLOCK);
  return blocks.length === 0
    ? []
    : shell.flow.each(input, (item) => blocks.flatMap((block) => shell.runOn(block, item)));
}

/** In a column of its own, a found line does not start with its file's name. */
function inColumns({ args }: Invocation, input: Item[]): Item[] {
  const showsLines = args.some(({ items = [] }) => items.some(({ text }) => /^(line|matches|context|\*)$/i.test(text)));
  return showsLines ? input.map(reshaped) : input;
}

function select(call: Invocation): Item[] {
  const columns = computed(calculated(call));
  const input = call.piped('inputobject');
  const property = call.has('expandproperty') ? call.value('expandproperty') : call.value('property');
  const picksOne = call.has('expandproperty') || /^(name|key)$/i.test(property.text);
  const selected = narrowed(
    picksOne ? memberOf(call.shell, call.context, input, property.text) : inColumns(call, input),
  );
  return columns.origins.length > 0 ? [...selected, columns] : selected;
}

const printing: Cmdlet = {
  parameters: 'Object|Message= ForegroundColor= BackgroundColor= Separator= NoNewline',
  positional: 'Object',
  run: (call) => call.shell.print(call.input ?? [call.value('object')]),
};

export const languageCmdlets: Cmdlets = {
  'Write-Output write echo': {
    parameters: 'InputObject= NoEnumerate',
    positional: 'InputObject',
    run: (call) => call.piped('inputobject'),
  },
  'Write-Host Write-Error Write-Warning Write-Verbose Write-Debug Write-Information Out-Host oh Out-Default': printing,
  [`Out-Null Start-Sleep sleep Clear-Host cls clear Set-StrictMode Write-Progress Get-Job Stop-Job Remove-Job
    Remove-Module Get-Module`]: { run: () => [] },
  'Get-Date Get-Random New-Guid Get-FileHash Get-Acl Get-Member gm': {
    run: () => SOME_NUMBER,
  },
  'Measure-Object measure': {
    run(call) {
      calculated(call);
      return SOME_NUMBER;
    },
  },
  'Get-Command gcm Get-Alias gal': {
    parameters: 'Name=',
    positional: 'Name',
    run: (call) => call.items('name').map((name) => (/[*?]/.test(name.text) ? computed() : { ...name, type: COMMAND })),
  },
  'Get-Variable gv': {
    parameters: 'Name= Scope= ValueOnly',
    positional: 'Name',
    run(call) {
      const items = call.shell.variables.get(call.value('name').text.toLowerCase());
      return call.has('valueonly') ? items : hashtable([['value', items]]);
    },
  },
  'Get-Help help man Get-ItemProperty gp Read-Host Get-Clipboard': { run: () => derived() },
  'Sort-Object sort Get-Unique gu Format-Wide fw': {
    run(call) {
      calculated(call);
      return call.input ?? [];
    },
  },
  'Format-Table ft Format-List fl': {
    parameters: 'Property=',
    positional: 'Property',
    run(call) {
      const { input = [] } = call;
      calculated(call);
      return call.has('property') ? inColumns(call, input) : input.map(reshaped);
    },
  },
  'Out-String': { run: (call) => asLines(call.input ?? []) },
  'ConvertTo-Json ConvertTo-Csv ConvertTo-SecureString': {
    run: (call) => concat([unknown(), asText(call.input ?? given(call))]),
  },
  'ConvertFrom-Json ConvertFrom-Csv ConvertFrom-StringData Group-Object group Compare-Object compare': {
    run: (call) => computed([...given(call), ...calculated(call)]),
  },
  'Where-Object where ?': {
    parameters: `Property|FilterScript= Value= InputObject= ${COMPARISONS.join(' ')}`,
    positional: 'Property Value',
    run: where,
  },
  'ForEach-Object foreach %': {
    parameters: 'Process|MemberName|Parallel= Begin= End= InputObject= ThrottleLimit=',
    positional: 'Process',
    run: forEach,
  },
  'Select-Object select': {
    parameters: 'Property= ExpandProperty= ExcludeProperty= InputObject= First= Last= Skip= SkipLast= Index= Unique',
    positional: 'Property',
    run: select,
  },
  'Invoke-Expression iex': {
    parameters: 'Command=',
    positional: 'Command',
    run: (call) => call.shell.runText(asLines(call.piped('command'))),
  },
  'Invoke-Command icm Start-Job sajb Start-ThreadJob Measure-Command': {
    parameters:
      'ScriptBlock|Command|Expression= ArgumentList|Args= ComputerName|Cn|HostName= Session= Name= FilePath= NoNewScope',
    positional: 'ScriptBlock',
    run(call) {
      for (const host of call.items('computername')) call.context.connect(host);
      const args = call.items('argumentlist').map((item) => ({ items: [item] }));
      const commands = [
        ...call.items('scriptblock').filter((it) => it.type === SCRIPT_BLOCK || !isKnown(it)),
        ...call.items('filepath'),
      ];
      const { effects } = call.context.trace;
      const start = effects.length;
      const output = commands.flatMap((command) => call.shell.commands.run(call.context, command, args, call.input));
      const hosts = call.items('computername');
      if (hosts.length > 0 && effects.slice(start).some(changesServer)) {
        for (const host of hosts) onServer(call.context, host).hazard(productionHazards.change);
      }
      return output;
    },
  },
  'Import-Module ipmo': {
    parameters: 'Name=',
    positional: 'Name',
    run: (call) =>
      call
        .items('name')
        .flatMap((name) =>
          /\.psm?1$/i.test(name.text)
            ? call.shell.commands.runFile(call.context, filePath(call.context, name), [], true)
            : [],
        ),
  },
  'Set-Variable sv set New-Variable nv': {
    parameters: 'Name= Value= Scope= Option= Force',
    positional: 'Name Value',
    run: (call) => call.shell.variables.set(call.value('name').text.toLowerCase(), call.piped('value')),
  },
  'Remove-Variable rv Clear-Variable clv': {
    parameters: 'Name= Scope= Force',
    positional: 'Name',
    run: (call) => call.items('name').forEach(({ text }) => call.shell.variables.set(text.toLowerCase(), [])),
  },
  'Set-Alias sal New-Alias nal': {
    parameters: 'Name= Value= Scope= Option= Force',
    positional: 'Name Value',
    run: (call) => call.shell.variables.set(`alias:${call.value('name').text.toLowerCase()}`, call.items('value')),
  },
  'New-Object': {
    parameters: 'TypeName|ComObject= ArgumentList|Args= Property=',
    positional: 'TypeName ArgumentList',
    run: (call) =>
      construct(
        call.shell,
        call.context,
        shortTypeName(call.value('typename').text),
        call.items('argumentlist').map((item) => [item]),
      ),
  },
  'Add-Type': {
    parameters: 'TypeDefinition|MemberDefinition= AssemblyName= Path= Name= Namespace= Language=',
    positional: 'TypeDefinition',
    run(call) {
      const source = call.value('typedefinition');
      if (call.context.enter(source) && /\b(Delete|Process|Write\w*Bytes|WriteAll)|\uFFFF/.test(source.text))
        call.context.unknown('command');
    },
  },
};
