import { consumed } from '../core/secret-flow';
import { hasOrigin, isKnown, UNKNOWN, unknown } from '../core/value';
import type { Evaluator } from './evaluator';
import { Call } from './code-language';
import {
  computed,
  data,
  ENVIRONMENT,
  isLibrary,
  library,
  NONE,
  oneOf,
  optionsOf,
  SOME_VARIABLE_NAME,
} from './code-value';
import { summary, type CodeValue } from './code-value';

const MAX_NAME_LENGTH = 120;

/** Looks up names that the script did not define, and the members of values. */
export class Members {
  /** From `from module import *`. */
  private readonly openModules = new Set<string>();
  /** The session's own modules in packages that are not its own, by their dotted names. */
  private readonly submodules = new Map<string, CodeValue>();

  constructor(private readonly evaluator: Evaluator) {}

  global(name: string): CodeValue {
    const { functions, properties } = this.evaluator.language;
    for (const module of this.openModules) {
      const full = `${module}.${name}`;
      if (name !== 'open' && (functions.has(full) || properties.has(full))) return this.named(full);
    }
    return this.named(name);
  }

  module(name: string, importsAll = false): CodeValue {
    const { language, modules, scope } = this.evaluator;
    const own = modules.load(name);
    const isPowerful = language.powerfulModules.test(name);
    if (importsAll && isPowerful) this.openModules.add(name);
    if (!own || isPowerful) return this.named(name);
    if (importsAll && own.kind === 'record') for (const [key, field] of own.fields) scope.bindings.set(key, field);
    this.addToPackage(name, own);
    return own;
  }

  /** After `import a.b`, the package `a` has a member `b`. */
  private addToPackage(name: string, module: CodeValue): void {
    const [, parent, last = ''] = /^(.+?)\.?(?<=\.)(\w+)$/.exec(name) ?? [];
    const owner = parent === undefined ? undefined : this.evaluator.modules.load(parent);
    if (owner?.kind !== 'record') this.submodules.set(`${parent}.${last}`, module);
    else if (!owner.fields.has(last)) owner.fields.set(last, module);
  }

  get(object: CodeValue, key: CodeValue): CodeValue {
    return oneOf(optionsOf(object).flatMap((owner) => optionsOf(key).map((name) => this.getOne(owner, name))));
  }

  set(object: CodeValue, key: CodeValue, codeValue: CodeValue): void {
    for (const owner of optionsOf(object)) {
      if (isLibrary(owner, ENVIRONMENT)) this.evaluator.process.setVariable(key.value.text, codeValue.value);
      if (owner.kind === 'record') this.evaluator.assignments.set(owner.fields, key.value.text, codeValue);
      if (owner.kind === 'list') {
        const index = Number(key.value.text);
        owner.items[index in owner.items ? index : owner.items.length] = codeValue;
      }
      if (owner.kind === 'record' || owner.kind === 'list') owner.value = summary(owner.value, [codeValue]);
    }
  }

  private getOne(owner: CodeValue, key: CodeValue): CodeValue {
    const { language, process, onReach } = this.evaluator;
    const name = isKnown(key.value) ? key.value.text : UNKNOWN;
    if (name === 'constructor' || name === '__proto__' || (name === UNKNOWN && owner.kind === 'function'))
      onReach?.('constructor');
    if (isLibrary(owner, ENVIRONMENT) && !language.functions.has(`${ENVIRONMENT}.${name}`)) {
      if (key === SOME_VARIABLE_NAME) return data(owner.value);
      return data(name === UNKNOWN ? unknown() : process.context.variable(name));
    }
    if (owner.kind === 'library')
      return this.submodules.get(`${owner.name}.${name}`) ?? this.named(`${owner.name}.${name}`, owner);
    if (owner.kind === 'record') {
      const field = owner.fields.get(name);
      if (field) return field.kind === 'function' && (field.self || !owner.isClass) ? { ...field, self: owner } : field;
      if (name === UNKNOWN && owner.fields.size > 0) return this.anyOf([...owner.fields.values()]);
    }
    if (owner.kind === 'list' && name === UNKNOWN && owner.items.length > 0) return this.anyOf(owner.items);
    const item = owner.kind === 'list' && /^-?\d+$/.test(name) && owner.items.at(Number(name));
    return item || this.named(`<data>.${name}`, owner);
  }

  private anyOf(codeValues: CodeValue[]): CodeValue {
    this.evaluator.process.context.trace.spend(codeValues.length / 8);
    return oneOf(codeValues);
  }

  private named(fullName: string, owner?: CodeValue): CodeValue {
    const { language, onReach } = this.evaluator;
    const name = language.canonical(
      fullName.length > MAX_NAME_LENGTH ? `<data>${fullName.slice(fullName.lastIndexOf('.'))}` : fullName,
    );
    onReach?.(name);
    const found = language.properties.get(name)?.(new Call(this.evaluator, owner ?? NONE));
    if (found) return 'kind' in found ? found : data(found);
    // One entry of a copy of the environment is one variable.
    const isEntry = owner?.kind === 'record' && hasOrigin(owner.value, 'environment');
    const value = computed(owner && !isEntry ? [owner] : []);
    return { ...library(name, name.endsWith('.length') ? consumed(value) : value), owner };
  }
}
