import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Imports go down this list. The folders of one layer do not import each other. */
const LAYERS = [
  ['editor', 'cli', 'language'],
  ['window'],
  ['agents'],
  ['presentation'],
  ['bridge'],
  ['guard'],
  ['explain'],
  ['rules'],
  ['stakes'],
  ['effects'],
  ['policy'],
  ['secrets'],
  ['common'],
];
const NO_VSCODE = { name: 'vscode', message: 'Only editor/ may import vscode.' };

function forbidding(files, regex, paths) {
  const patterns = [{ regex, message: 'Imports go down the list of folders in docs/architecture.md.' }];
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns, paths }] } };
}

const importOrder = LAYERS.flatMap((layer, depth) =>
  layer.map((folder) => {
    const above = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    const regex = `^(\\.\\./)+(${[...above, 'webview'].join('|')})(/|$)`;
    return forbidding(`extension/${folder}/**`, regex, folder === 'editor' ? [] : [NO_VSCODE]);
  }),
);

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
    files: ['test/**', 'sandbox/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  importOrder,
  forbidding('webview/**', '/extension/(?!presentation/|common/)', [NO_VSCODE]),
);
