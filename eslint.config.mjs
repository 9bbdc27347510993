import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const HOSTS = ['editor', 'harness', 'cli', 'language'];
const FOLDERS = [...HOSTS, 'mount', 'bridge', 'guard', 'rules', 'effects', 'policy', 'common'];
const ENGINE = ['rules', 'effects', 'policy'];
const MAY_IMPORT = {
  ...Object.fromEntries(HOSTS.map((host) => [host, ['mount', 'bridge', 'guard', ...ENGINE]])),
  mount: ['bridge', ...ENGINE],
  bridge: ['guard', ...ENGINE],
  guard: ENGINE,
  rules: ['effects', 'policy'],
  effects: [],
  policy: [],
  common: [],
};

function importDirection(folder) {
  const forbidden = FOLDERS.filter((other) => ![folder, 'common', ...MAY_IMPORT[folder]].includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: 'See docs/architecture.md.' }];
  const paths = folder === 'editor' ? [] : [{ name: 'vscode', message: 'Only editor/ may import vscode.' }];
  return { files: [`extension/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns, paths }] } };
}

export default tseslint.config(
  { ignores: ['dist', '.cache', 'test-results'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  {
    files: ['extension/**', 'webview/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // An unhandled rejection in the plugin kills the Harness.
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  FOLDERS.map(importDirection),
);
