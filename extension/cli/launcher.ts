#!/usr/bin/env node
import path from 'node:path';
import { openBundle } from '../common/load-bundle';

// Only what has run is compiled, so the code is kept after the command whose start-up matters most.
openBundle(path.join(__dirname, 'commands.js'))({ keepsCode: process.argv[2] === 'check' });
