import { build } from './provide.mjs';

build();
const { packageExtension } = await import('./package-extension.mjs');
console.log(await packageExtension());
