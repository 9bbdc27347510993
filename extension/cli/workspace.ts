import fs from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';

function existingFolder(name: string): string {
  if (fs.existsSync(name) && fs.statSync(name).isDirectory()) return name;
  throw new InvalidArgumentError('It is not a folder.');
}

export function workspaceOption(): Option {
  return new Option('--cwd <folder>', 'the workspace').default('.').argParser(existingFolder);
}
