import esbuild from 'esbuild';
import { expect, test } from 'vitest';

test("the page's bundle holds nothing of the engine", async () => {
  const { metafile } = await esbuild.build({
    entryPoints: ['webview/main.tsx'],
    bundle: true,
    write: false,
    metafile: true,
    outdir: 'dist',
    packages: 'external',
  });
  const files = Object.keys(metafile.inputs);
  expect(files).toContain('extension/presentation/names.ts');
  expect(files.filter((file) => !/^(webview|extension\/(presentation|common))\//.test(file))).toEqual([]);
});
