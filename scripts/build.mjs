import { build } from './provide.mjs';

build();
