import { byNames } from '../../core/by-names';
import type { SyntaxNode } from '../grammars';
import { ANYTHING, block, type Code, declare, type Field, member, NOTHING, perhaps, text, unescape } from '../syntax';
import type { Translation, Translator } from '../syntax';

export const pythonTranslations = byNames<Translation>({
  'module block': (node, t) => block(t.parts(node)),
  'parenthesized_expression await else_clause finally_clause as_pattern_target typed_parameter': (node, t) =>
    t.first(node),
  'expression_statement with_statement with_clause with_item decorated_definition': (node, t) => block(t.parts(node)),
  try_statement: (node, t) => ({ kind: 'try', parts: t.parts(node) }),
  'except_clause case_clause': (node, t) => perhaps(block(t.parts(node))),
  'none false type keyword_separator positional_separator': () => NOTHING,
  true: () => text('true'),
  'integer float': (node, t) => ({ kind: 'number', text: t.word(node) }),
  // Python folds look-alike letters in names.
  identifier: (node, t) => ({ kind: 'name', name: t.word(node).normalize('NFKC') }),
  string,
  concatenated_string: (node, t) => ({ kind: 'template', parts: t.parts(node) }),
  'list tuple set expression_list pattern_list tuple_pattern list_pattern': (node, t) => ({
    kind: 'list',
    items: t.parts(node),
  }),
  'list_splat list_splat_pattern dictionary_splat_pattern': (node, t) => ({ kind: 'spread', value: t.first(node) }),
  dictionary: (node, t) => ({ kind: 'record', fields: t.children(node).map((child) => field(child, t)) }),
  attribute: (node, t) =>
    member(t.field(node, 'object'), t.word(node.childForFieldName('attribute')).normalize('NFKC')),
  subscript,
  call,
  'binary_operator boolean_operator': (node, t) => t.operator(node),
  comparison_operator: (node, t) => {
    const [left = NOTHING, right = NOTHING, ...rest] = t.parts(node);
    if (rest.length > 0) return block([left, right, ...rest, ANYTHING]);
    return { kind: 'operator', operator: node.child(1)?.type ?? '', left, right };
  },
  unary_operator: (node, t) => t.unary(node),
  not_operator: (node, t) => ({ kind: 'not', value: t.first(node) }),
  conditional_expression: (node, t) => {
    const [then = NOTHING, condition = NOTHING, otherwise = NOTHING] = t.parts(node);
    return { kind: 'if', condition, then, otherwise };
  },
  assignment: (node, t) => assign(t.field(node, 'left'), t.field(node, 'right'), t),
  'named_expression default_parameter typed_default_parameter': (node, t) =>
    declare(t.field(node, 'name'), t.field(node, 'value')),
  augmented_assignment: (node, t) => t.update(node),
  as_pattern: (node, t) => declare(t.field(node, 'alias'), t.first(node)),
  'global_statement nonlocal_statement': (node, t) => {
    for (const name of t.children(node)) t.outerNames.add(t.word(name));
    return NOTHING;
  },
  import_statement: (node, t) => block(t.children(node).map((child) => importModule(child, t))),
  import_from_statement: importNames,
  function_definition: (node, t) => declare(t.field(node, 'name'), functionOf(node, t, t.field(node, 'body'))),
  lambda: (node, t) => functionOf(node, t, { kind: 'leave', result: t.field(node, 'body') }),
  class_definition: (node, t) =>
    block([
      t.field(node, 'superclasses'),
      declare(t.field(node, 'name'), { kind: 'class', body: t.field(node, 'body') }),
    ]),
  return_statement: (node, t) => ({ kind: 'leave', result: t.first(node) }),
  yield: (node, t) => perhaps({ kind: 'leave', result: t.first(node) }),
  'continue_statement break_statement': () => ({ kind: 'leave' }),
  if_statement: (node, t) =>
    [node, ...t.children(node).slice(2)].reduceRight<Code>(
      (otherwise, clause) =>
        clause.type === 'else_clause'
          ? t.code(clause)
          : { kind: 'if', condition: t.field(clause, 'condition'), then: t.consequence(clause), otherwise },
      NOTHING,
    ),
  while_statement: (node, t) => perhaps(block(t.parts(node))),
  for_statement: (node, t) => block([loop(node, t, t.field(node, 'body')), perhaps(t.field(node, 'alternative'))]),
  'list_comprehension set_comprehension dictionary_comprehension generator_expression': comprehension,
  print_statement: (node, t) => callOf(node, { kind: 'name', name: 'print' }, t.parts(node)),
  exec_statement: (node, t) => callOf(node, { kind: 'name', name: 'exec' }, t.parts(node)),
});

function string(node: SyntaxNode, t: Translator): Code {
  const children = t.children(node);
  const start = children[0]?.endIndex ?? node.startIndex;
  const end = children.at(-1)?.startIndex ?? node.endIndex;
  const prefix = t.source.slice(node.startIndex, start).toLowerCase();
  const holes = children.filter((child) => child.type === 'interpolation');
  return t.template(start, end, holes, (source) => {
    const single = prefix.includes('f') ? source.replace(/([{}])\1/g, '$1') : source;
    return prefix.includes('r') ? single : unescape(single, (other) => (`\\'"`.includes(other) ? other : `\\${other}`));
  });
}

function field(node: SyntaxNode, t: Translator): Field {
  if (node.type === 'dictionary_splat') return { value: t.first(node) };
  const key = node.type === 'pair' ? t.field(node, 'key') : text(t.word(node.childForFieldName('name')));
  return { key, value: t.field(node, 'value') };
}

function subscript(node: SyntaxNode, t: Translator): Code {
  const index = node.childForFieldName('subscript');
  if (index?.type === 'slice' && node.namedChildCount === 2) {
    const bounds = [NOTHING];
    for (const child of index.children) {
      if (child?.type === ':') bounds.push(NOTHING);
      else bounds[bounds.length - 1] = t.code(child);
    }
    return callOf(node, member(t.first(node), 'slice'), bounds);
  }
  const [object = NOTHING, key = NOTHING, ...rest] = t.parts(node);
  return { kind: 'member', object, key: rest.length > 0 ? { kind: 'other', parts: [key, ...rest] } : key };
}

function call(node: SyntaxNode, t: Translator): Code {
  const list = node.childForFieldName('arguments');
  const given = list?.type === 'generator_expression' ? [list] : t.children(list);
  const isKeyword = ({ type }: SyntaxNode): boolean => type === 'keyword_argument' || type === 'dictionary_splat';
  const args = given.filter((child) => !isKeyword(child)).map((child) => t.code(child));
  const keywords = given.filter(isKeyword).map((child) => field(child, t));
  return callOf(node, t.field(node, 'function'), args, keywords);
}

function callOf(node: SyntaxNode, callee: Code, args: Code[], keywords: Field[] = []): Code {
  return { kind: 'call', callee, args, keywords, start: node.startIndex, end: node.endIndex };
}

function assign(target: Code, value: Code, t: Translator): Code {
  return { kind: 'assign', target, value, declares: target.kind !== 'name' || !t.outerNames.has(target.name) };
}

function importModule(node: SyntaxNode, t: Translator): Code {
  const alias = node.childForFieldName('alias');
  if (alias) return declare(t.code(alias), { kind: 'module', name: t.word(node.childForFieldName('name')) });
  const name = t.word(node.firstChild);
  const declared = declare({ kind: 'name', name }, { kind: 'module', name });
  return name === t.word(node) ? declared : block([{ kind: 'module', name: t.word(node) }, declared]);
}

function importNames(node: SyntaxNode, t: Translator): Code {
  const [source, ...imported] = t.children(node);
  const module = { kind: 'module', name: t.word(source) } as const;
  return block(
    imported.map((child) => {
      if (child.type === 'wildcard_import') return { ...module, importsAll: true };
      const name = t.word(child.childForFieldName('name') ?? child);
      // The name may be that of a module in a package.
      const submodule: Code = { kind: 'module', name: module.name.replace(/[^.]$/, '$&.') + name };
      const value = block([submodule, member(module, name)]);
      return declare({ kind: 'name', name: t.word(child.childForFieldName('alias')) || name }, value);
    }),
  );
}

function functionOf(node: SyntaxNode, t: Translator, body: Code): Code {
  const parameters = t.parts(node.childForFieldName('parameters')).filter((parameter) => parameter !== NOTHING);
  return { kind: 'function', parameters, body };
}

function loop(node: SyntaxNode, t: Translator, body: Code): Code {
  return { kind: 'loop', target: t.field(node, 'left'), source: t.field(node, 'right'), body };
}

function comprehension(node: SyntaxNode, t: Translator): Code {
  const [result, ...clauses] = t.children(node);
  const nested = clauses.reduceRight<Code>(
    (inner, clause) =>
      clause.type === 'if_clause'
        ? { kind: 'if', condition: t.first(clause), then: inner, otherwise: NOTHING }
        : { kind: 'spread', value: loop(clause, t, inner) },
    t.code(result),
  );
  return { kind: 'block', scoped: true, body: [{ kind: 'list', items: [nested] }] };
}
