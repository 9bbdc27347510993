import type { Context } from '../core/context';
import { literal, type Value } from '../core/value';
import type { Doubt, Valued } from '../programs/options';
import { asText, type Item } from './items';
import type { Shell } from './shell';

/** An evaluated word of a command: a parameter's name, a value, or both. */
export interface Argument {
  parameter?: string;
  items?: Item[];
  isBare?: boolean;
}

export interface Cmdlet {
  /** As in its help: `Name|Alias=` takes a value, and a bare `Name` is a switch. */
  parameters?: string;
  /** The parameters that values without a name go to, in order. The last takes all the rest. */
  positional?: string;
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type
  run(call: Invocation): Item[] | Value | void;
}

/** A key lists a cmdlet's name and its aliases. */
export type Cmdlets = Record<string, Cmdlet>;

interface Parameter {
  /** In lower case, the main one first. */
  names: string[];
  takesValue: boolean;
}

const COMMON =
  parametersOf(`WhatIf|wi Confirm|cf Verbose|vb Debug|db ErrorAction|ea= WarningAction|wa= ErrorVariable|ev=
  InformationAction|infa= ProgressAction|proga= WarningVariable|wv= OutVariable|ov= OutBuffer|ob= PipelineVariable|pv=
  InformationVariable|iv= Credential= Encoding= PassThru`);

export function parametersOf(list: string): Parameter[] {
  return (list.toLowerCase().match(/\S+/g) ?? []).map((entry) => ({
    names: entry.replace('=', '').split('|'),
    takesValue: entry.endsWith('='),
  }));
}

/** Arguments by the main name of their parameter. `rest` has those that no parameter takes. */
export function bind(
  parameters: Parameter[],
  positional: string[],
  args: readonly Argument[],
  valued: Valued = [],
): Binding {
  const binding: Binding = { values: new Map(), rest: [], isExact: true, doubts: [] };
  const loose: Item[][] = [];
  for (let index = 0; index < args.length; index++) {
    const { parameter, items } = args[index] ?? {};
    if (parameter === undefined) {
      loose.push(items ?? []);
      continue;
    }
    const candidates = candidatesFor(parameter.slice(1).toLowerCase(), parameters);
    const found = candidates.find(({ takesValue }) => !takesValue) ?? candidates[0];
    if (candidates.length !== 1) binding.isExact = false;
    const isBeforeValue = !items && args[index + 1]?.parameter === undefined;
    const isTaken = valued === 'all' || valued.includes(index);
    if (!found && !isTaken && isBeforeValue && index + 1 < args.length) binding.doubts.push(index);
    const takesNext = isBeforeValue && (found ? found.takesValue : isTaken);
    const value = takesNext ? args[++index]?.items : items;
    if (found?.names[0]) binding.values.set(found.names[0], value ?? [literal('True')]);
  }
  const free = positional.filter((name) => !binding.values.has(name));
  for (const [index, name] of free.entries()) if (loose[index]) binding.values.set(name, loose[index]);
  binding.rest = loose.slice(free.length).flat();
  return binding;
}

interface Binding {
  values: Map<string, Item[]>;
  rest: Item[];
  /** Each name that was given stands for one parameter. */
  isExact: boolean;
  /** The positions of the unlisted parameters that may take the value after them. */
  doubts: Doubt[];
}

function candidatesFor(written: string, parameters: Parameter[]): Parameter[] {
  const exact = [...parameters, ...COMMON].find(({ names }) => names.includes(written));
  if (exact) return [exact];
  const begins = ({ names }: Parameter): boolean => names.some((name) => name.startsWith(written));
  return parameters.some(begins) ? parameters.filter(begins) : COMMON.filter(begins);
}

/** A cmdlet's bound arguments and input. Parameters go by their main name in lower case. */
export class Invocation {
  readonly isExact: boolean;
  readonly doubts: readonly Doubt[];
  private readonly values: Map<string, Item[]>;

  constructor(
    readonly shell: Shell,
    readonly context: Context,
    { parameters = '', positional = '' }: Cmdlet,
    readonly args: readonly Argument[],
    readonly input: Item[] | undefined,
    valued?: Valued,
  ) {
    const names = positional.toLowerCase().match(/\S+/g) ?? [];
    const { values, rest, isExact, doubts } = bind(parametersOf(parameters), names, args, valued);
    const last = names.at(-1);
    if (last && rest.length > 0) values.set(last, [...(values.get(last) ?? []), ...rest]);
    this.values = values;
    this.isExact = isExact;
    this.doubts = doubts;
  }

  /** Whether a parameter is given, and not turned off as in `-Recurse:$false`. */
  has(name: string): boolean {
    const items = this.values.get(name);
    return items !== undefined && !(items.length === 1 && /^(False|0)$/.test(items[0]?.text ?? ''));
  }

  /** Whether a switch is on for certain. */
  isOn(name: string): boolean {
    return /^(True|1)$/.test(this.value(name).text);
  }

  set(name: string, items: Item[]): void {
    this.values.set(name, items);
  }

  items(name: string): Item[] {
    return this.values.get(name) ?? [];
  }

  /** A parameter's items, or else the pipeline's. */
  piped(name: string): Item[] {
    return this.values.get(name) ?? this.input ?? [];
  }

  value(name: string): Value {
    return asText(this.items(name));
  }
}
