import { byNames } from '../../core/by-names';
import type { SyntaxNode } from '../grammars';
import {
  ANYTHING,
  block,
  type CallCode,
  type Code,
  declare,
  type Field,
  member,
  NOTHING,
  perhaps,
  text,
  unescape,
} from '../syntax';
import type { Translation, Translator } from '../syntax';

const decode = (source: string): string => unescape(source, (character) => character);
const isText = (code: Code, word: string): boolean => code.kind === 'text' && code.text === word;

export const javaScriptTranslations = byNames<Translation>({
  program: (node, t) => block(hoisted(node, t)),
  statement_block: (node, t) => ({ kind: 'block', scoped: true, body: hoisted(node, t) }),
  try_statement: (node, t) => ({ kind: 'try', parts: t.parts(node) }),
  export_statement: exportNames,
  [`parenthesized_expression await_expression else_clause finally_clause computed_property_name
    as_expression satisfies_expression non_null_expression`]: (node, t) => t.first(node),
  [`expression_statement sequence_expression lexical_declaration variable_declaration class_body
    type_assertion`]: (node, t) => block(t.parts(node)),
  switch_statement: switchCases,
  'switch_case switch_default while_statement do_statement for_statement': (node, t) =>
    perhaps({ kind: 'block', scoped: true, body: t.parts(node) }),
  [`null undefined false hash_bang_line type_annotation type_arguments type_alias_declaration interface_declaration
    ambient_declaration`]: () => NOTHING,
  true: () => text('true'),
  number: (node, t) => ({ kind: 'number', text: t.word(node) }),
  'identifier type_identifier shorthand_property_identifier shorthand_property_identifier_pattern this import': (
    node,
    t,
  ) => ({
    kind: 'name',
    name: decode(t.word(node)),
  }),
  'property_identifier private_property_identifier': (node, t) => text(decode(t.word(node))),
  meta_property: (node, t) => ({ kind: 'module', name: t.word(node) }),
  'string template_string': (node, t) => {
    const holes = t.children(node).filter((child) => child.type === 'template_substitution');
    return t.template(node.startIndex + 1, node.endIndex - 1, holes, decode);
  },
  'array array_pattern': (node, t) => ({ kind: 'list', items: elements(node, t) }),
  'object object_pattern': (node, t) => ({ kind: 'record', fields: t.children(node).map((child) => field(child, t)) }),
  'spread_element rest_pattern': (node, t) => ({ kind: 'spread', value: t.first(node) }),
  member_expression: (node, t) => {
    const object = t.field(node, 'object');
    const key = t.field(node, 'property');
    // A class's name leads nowhere, unlike the class.
    const isClassName = object.kind === 'member' && isText(object.key, 'constructor') && isText(key, 'name');
    return isClassName ? block([object.object, ANYTHING]) : { kind: 'member', object, key };
  },
  regex: (node, t) => ({
    ...call(node, { kind: 'module', name: 'RegExp' }, t),
    args: ['pattern', 'flags'].map((name) => text(t.word(node.childForFieldName(name)))),
  }),
  catch_clause: (node, t) =>
    perhaps({
      kind: 'block',
      scoped: true,
      body: [declare(t.field(node, 'parameter'), ANYTHING), t.field(node, 'body')],
    }),
  subscript_expression: (node, t) => ({ kind: 'member', object: t.field(node, 'object'), key: t.field(node, 'index') }),
  call_expression: (node, t) => withChainedFolder(call(node, t.field(node, 'function'), t)),
  new_expression: (node, t) => call(node, t.field(node, 'constructor'), t),
  binary_expression: (node, t) => t.operator(node),
  unary_expression: (node, t) =>
    t.word(node.firstChild) === '!'
      ? { kind: 'not', value: t.first(node) }
      : t.source[node.startIndex] === '-'
        ? t.unary(node)
        : block([t.first(node), ANYTHING]),
  update_expression: (node, t) => {
    const target = t.first(node);
    const value: Code = { kind: 'operator', operator: '-', left: target, right: { kind: 'number', text: '1' } };
    return { kind: 'assign', target, value, declares: false };
  },
  'if_statement ternary_expression': (node, t) => ({
    kind: 'if',
    condition: t.field(node, 'condition'),
    then: t.consequence(node),
    otherwise: t.field(node, 'alternative'),
  }),
  variable_declarator: (node, t) => ({
    kind: 'assign',
    target: t.field(node, 'name'),
    value: t.field(node, 'value'),
    declares: node.parent?.type === 'lexical_declaration',
  }),
  'assignment_expression assignment_pattern object_assignment_pattern': (node, t) => ({
    kind: 'assign',
    target: t.field(node, 'left'),
    value: t.field(node, 'right'),
    declares: false,
  }),
  augmented_assignment_expression: (node, t) => t.update(node),
  'required_parameter optional_parameter': (node, t) => {
    const pattern = t.field(node, 'pattern');
    return node.childForFieldName('value') ? declare(pattern, t.field(node, 'value')) : pattern;
  },
  'function_expression generator_function arrow_function': functionOf,
  'function_declaration generator_function_declaration': (node, t) =>
    declare(t.field(node, 'name'), functionOf(node, t)),
  method_definition: (node, t) => block([t.field(node, 'name'), declare(nameOf(node, t), functionOf(node, t))]),
  public_field_definition: (node, t) => declare(nameOf(node, t), t.field(node, 'value')),
  class: classOf,
  'class_declaration abstract_class_declaration': (node, t) => declare(t.field(node, 'name'), classOf(node, t)),
  return_statement: (node, t) => ({ kind: 'leave', result: t.first(node) }),
  'continue_statement break_statement': () => ({ kind: 'leave' }),
  for_in_statement: (node, t) => {
    const right = t.field(node, 'right');
    const isOverKeys = t.word(node.childForFieldName('operator')) === 'in';
    const keys = member({ kind: 'module', name: 'Object' }, 'keys');
    const source: Code = isOverKeys ? { ...call(node, keys, t), args: [right] } : right;
    return { kind: 'loop', target: t.field(node, 'left'), source, body: t.field(node, 'body') };
  },
  import_statement: importNames,
});

function hoisted(node: SyntaxNode, t: Translator): Code[] {
  const rank = ({ type }: SyntaxNode): number =>
    type === 'function_declaration' || type === 'import_statement' ? 0 : 1;
  const statements = t.children(node).map((child) => ({ rank: rank(child), code: t.code(child) }));
  return statements.sort((a, b) => a.rank - b.rank).map(({ code }) => code);
}

/** A case runs if its own value matches, or that of a case before it which does not end in a jump. */
function switchCases(node: SyntaxNode, t: Translator): Code {
  const subject: Code = { kind: 'name', name: '<switch>' };
  let condition: Code | undefined;
  const cases = t.children(node.childForFieldName('body')).map((clause) => {
    const value = clause.childForFieldName('value');
    const matches: Code = value ? { kind: 'operator', operator: '===', left: subject, right: t.code(value) } : ANYTHING;
    const either: Code = condition ? { kind: 'operator', operator: '||', left: condition, right: matches } : matches;
    const jumps = /\b(break|continue|return|throw|exit)\b[^\n]*[\s}]*$/.test(
      t.source.slice(clause.startIndex, clause.endIndex).slice(-200),
    );
    condition = jumps ? undefined : either;
    return perhaps({ kind: 'if', condition: either, then: t.code(clause), otherwise: NOTHING });
  });
  return { kind: 'block', scoped: true, body: [declare(subject, t.field(node, 'value')), ...cases] };
}

/** Keeps the holes of `[, , third]`. */
function elements(node: SyntaxNode, t: Translator): Code[] {
  const items: Code[] = [];
  let index = 0;
  for (const child of node.children) {
    if (child?.type === ',') items[index++] ??= NOTHING;
    else if (child?.isNamed && child.type !== 'comment') items[index] = t.code(child);
  }
  return items;
}

function field(node: SyntaxNode, t: Translator): Field {
  switch (node.type) {
    case 'pair':
    case 'pair_pattern':
      return { key: t.field(node, 'key'), value: t.field(node, 'value') };
    case 'method_definition':
      return { key: t.field(node, 'name'), value: functionOf(node, t) };
    case 'spread_element':
    case 'rest_pattern':
      return { value: t.first(node) };
    default:
      return { key: text(decode(t.word(node.childForFieldName('left') ?? node))), value: t.code(node) };
  }
}

function call(node: SyntaxNode, callee: Code, t: Translator): Code & { kind: 'call' } {
  const list = node.childForFieldName('arguments');
  const isTagged = list?.type === 'template_string';
  const args = isTagged ? [t.code(list)] : t.parts(list);
  return { kind: 'call', callee, args, keywords: [], isTagged, start: node.startIndex, end: node.endIndex };
}

/** A shell template runs only once it is awaited, so the folder in $`ls`.quiet().cwd(folder) is handed to it. */
function withChainedFolder(code: CallCode): CallCode {
  const { callee, args } = code;
  if (callee.kind !== 'member' || callee.key.kind !== 'text' || callee.key.text !== 'cwd' || !args[0]) return code;
  let inner: Code = callee.object;
  while (inner.kind === 'member' || (inner.kind === 'call' && !inner.isTagged))
    inner = inner.kind === 'member' ? inner.object : inner.callee;
  if (inner.kind !== 'call') return code;
  inner.keywords.push({ key: text('cwd'), value: args[0] });
  return { ...code, args: [] };
}

function nameOf(node: SyntaxNode, t: Translator): Code {
  return { kind: 'name', name: t.word(node.childForFieldName('name')) };
}

function functionOf(node: SyntaxNode, t: Translator): Code {
  const single = node.childForFieldName('parameter');
  const parameters = single ? [t.code(single)] : t.parts(node.childForFieldName('parameters'));
  const body = node.childForFieldName('body');
  const code = t.code(body);
  return {
    kind: 'function',
    parameters,
    body: body?.type === 'statement_block' ? code : { kind: 'leave', result: code },
  };
}

function classOf(node: SyntaxNode, t: Translator): Code {
  const heritage = t.children(node).find((child) => child.type === 'class_heritage');
  return block([t.code(heritage), { kind: 'class', body: t.field(node, 'body') }]);
}

/** A module gives all its names to an importer, so only the default export and re-exports need work. */
function exportNames(node: SyntaxNode, t: Translator): Code {
  const source = node.childForFieldName('source');
  if (source) return { ...call(node, { kind: 'name', name: 'import' }, t), args: [t.code(source)] };
  const exported = block(t.parts(node));
  return node.child(1)?.type === 'default' ? declare({ kind: 'name', name: 'default' }, exported) : exported;
}

/** As `const … = require(…)`. */
function importNames(node: SyntaxNode, t: Translator): Code {
  const [clause] = t.children(node);
  const source = t.code(node.childForFieldName('source') ?? clause?.childForFieldName('source'));
  const module: Code = { ...call(node, { kind: 'name', name: 'import' }, t), args: [source] };
  const targets = (clause?.type === 'string' ? [] : t.children(clause ?? null)).map((child): Code => {
    if (child.type !== 'named_imports') return child.type === 'namespace_import' ? t.first(child) : t.code(child);
    const fields = t.children(child).map((specifier) => {
      const name = specifier.childForFieldName('name');
      return { key: text(t.word(name)), value: t.code(specifier.childForFieldName('alias') ?? name) };
    });
    return { kind: 'record', fields };
  });
  return targets.reduce((value, target) => declare(target, value), module);
}
