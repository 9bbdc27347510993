import esbuild from 'esbuild';
import { expect, test } from 'vitest';
import { assetsForEsbuild } from '../../../scripts/loaders.mjs';

async function importsOf(entry: string) {
  const { metafile } = await esbuild.build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    packages: 'external',
    plugins: [assetsForEsbuild],
  });
  const imports = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  return [...new Set(imports)].sort();
}

test("the bridge's client needs no package, and of Node only net", async () => {
  const imports = await importsOf('extension/bridge/client.ts');
  expect(imports.filter((name) => !name.startsWith('extension/'))).toEqual(['node:net']);
});

test('the Harness plugin holds neither the engine nor its parsers', async () => {
  const imports = await importsOf('extension/agents/harness/plugin.ts');
  expect(imports).toContain('extension/bridge/router.ts');
  expect(imports.filter((name) => /^(zod|yaml|re2js|unbash|extension\/(rules|policy|stakes))/.test(name))).toEqual([]);
});
