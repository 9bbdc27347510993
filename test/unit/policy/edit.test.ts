import fs from 'node:fs';
import { expect, test } from 'vitest';
import { editPolicyText } from '../../../extension/policy/edit';
import { parsePolicy } from '../../../extension/policy/parse';
import { isListEntry, patchOf } from '../../../extension/policy/settings';
import { policyHome, USER_FILE } from '../../support/policy-home';

const ADD_HOST = { rules: { network: { allowedHosts: ['b.org'] } } };
const NEW = 'rules:\n  network:\n    allowedHosts:\n      - b.org\n';

test.each([
  ['an empty file', '', NEW],
  ['only comments', '# 我的策略\n', `# 我的策略\n\n${NEW}`],
  ['an empty section with a comment', 'rules: # later\n', NEW.replace('rules:\n', 'rules: # later\n')],
  [
    'an empty list with a comment',
    'rules:\n  network:\n    allowedHosts: [] # none\n',
    'rules:\n  network:\n    allowedHosts: [b.org] # none\n',
  ],
  [
    'a list with comments',
    NEW.replace('- b.org', "# ours\n      - 'a.org' # why"),
    NEW.replace('- b.org', "# ours\n      - 'a.org' # why\n      - b.org"),
  ],
  ['a lone entry', 'rules:\n  network:\n    allowedHosts: a.org\n', NEW.replace('- b', '- a.org\n      - b')],
  [
    'a byte order mark and CRLF',
    '\uFEFF# a\r\nenable: true\r\n',
    `\uFEFF# a\nenable: true\n${NEW}`.replaceAll('\n', '\r\n'),
  ],
  [
    "an empty section before another's comment",
    'rules:\n\n# How long to wait\napproval:\n  timeoutSeconds: 5\n',
    `${NEW}\n# How long to wait\napproval:\n  timeoutSeconds: 5\n`,
  ],
  [
    'commented-out lines at the end of a section',
    'rules:\n  dataLeak:\n    enabled: true\n    # enabled: false\n# approval:\n#   timeoutSeconds: 5\n',
    `rules:\n  dataLeak:\n    enabled: true\n    # enabled: false\n${NEW.slice(7)}# approval:\n#   timeoutSeconds: 5\n`,
  ],
  [
    'a list that is not indented',
    'rules:\n  network:\n    allowedHosts:\n    - a.org',
    'rules:\n  network:\n    allowedHosts:\n    - a.org\n    - b.org\n',
  ],
  ['JSON', '{ "version": 1 }\n', '{ "version": 1, "rules":{"network":{"allowedHosts":["b.org"]}} }\n'],
  ['document markers', '---\nenable: true\n...\n', `---\nenable: true\n${NEW}...\n`],
  [
    'four spaces',
    'rules:\n    dataLeak: {}\n',
    'rules:\n    dataLeak: {}\n    network:\n        allowedHosts:\n            - b.org\n',
  ],
  [
    'the entry already',
    'rules:   { network: {allowedHosts: [ b.org ]} }',
    'rules:   { network: {allowedHosts: [ b.org ]} }',
  ],
])('an entry is added to a file with %s', (_, before, after) => {
  expect(editPolicyText('policy.yaml', before, ADD_HOST)).toBe(after);
});

test.each(['default', 'personal', 'team', 'production'])(
  'every template can be added to %s.yaml, whose comments stay',
  (name) => {
    const read = (template: string) => fs.readFileSync(`policies/${template}.yaml`, 'utf8');
    const comments = (text: string) => text.match(/(?<=^|\s)# .*/gm);
    for (const other of ['default', 'personal', 'team', 'production']) {
      const { settings } = parsePolicy(read(other));
      const edited = editPolicyText('', read(name), patchOf(settings));
      expect(parsePolicy(edited).patch).toMatchObject(
        patchOf([...parsePolicy(read(name)).settings, ...settings].filter((it) => !isListEntry(it))),
      );
      expect(comments(edited)).toEqual(comments(read(name)));
    }
  },
);

test('a value changes and its comment stays', () => {
  expect(editPolicyText('', 'securityLevel: loose # for now\n', { securityLevel: 'strict' })).toBe(
    'securityLevel: strict # for now\n',
  );
});

test('an alias gets its own copy, and a shared anchor is not changed', () => {
  const text = 'rules:\n  pathWhitelist:\n    paths: &shared [a]\n    readOnly: *shared\n';
  expect(editPolicyText('', text, { rules: { pathWhitelist: { readOnly: ['b'] } } })).toContain(
    'readOnly:\n      - a\n      - b',
  );
  expect(() => editPolicyText('', text, { rules: { pathWhitelist: { paths: ['b'] } } })).toThrow('through an anchor');
});

test('a preview writes nothing, and the edit writes what it showed and counts at once', () => {
  const { store, read, resolve } = policyHome({ [USER_FILE]: '# mine\nenable: true\n' });
  resolve();
  const { before, after } = store.previewUserPolicy(ADD_HOST);
  expect(read(USER_FILE)).toBe(before);
  store.editUserPolicy(ADD_HOST);
  expect(read(USER_FILE)).toBe(after);
  expect(resolve().policy.rules.network.allowedHosts).toEqual(['b.org']);
});

test('a linked file stays a link', () => {
  const { store, home, read } = policyHome({ 'dotfiles/policy.yaml': '', '.tool-guard/other': '' });
  fs.symlinkSync(`${home}/dotfiles/policy.yaml`, `${home}/${USER_FILE}`);
  store.editUserPolicy(ADD_HOST);
  expect(read('dotfiles/policy.yaml')).toBe(NEW);
});

test('an invalid file or patch is refused, and nothing is lost', () => {
  const { store, read } = policyHome({ [USER_FILE]: 'rules: [oops' });
  expect(() => store.editUserPolicy(ADD_HOST)).toThrow('policy.yaml:1');
  expect(() => store.editUserPolicy({ rules: { dangerousCommands: { patterns: ['('] } } })).toThrow(
    'regular expression',
  );
  expect(read(USER_FILE)).toBe('rules: [oops');
});

test('a file in another encoding is not written over', () => {
  const text = Buffer.from('# caf\u00e9\n', 'latin1').toString();
  expect(() => editPolicyText('policy.yaml', text, ADD_HOST)).toThrow('Save it as UTF-8');
});
