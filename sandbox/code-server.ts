// Starts a real VS Code (code-server) in a profile of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { findCodeServer } from '../scripts/programs.mjs';
import { IN_OWN_GROUP, stopTree } from './processes';

const QUIET_AND_OFFLINE = {
  'telemetry.telemetryLevel': 'off',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.enabled': false,
};

export interface CodeServerOptions {
  /** A folder for settings and extensions. */
  profile: string;
  vsix?: string;
  /** The whole environment of the server and its extension host, so that they find no agent's settings but its own. */
  env: Record<string, string | undefined>;
  settings?: Record<string, unknown>;
  chinese?: boolean;
  /** Asks for a password, which is written to `file`. */
  login?: { file: string; password: string };
}

export interface CodeServer {
  /** Such as `http://127.0.0.1:41234`. Add `/?folder=PATH` to open a folder. */
  url: string;
  stop(): Promise<void>;
}

export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const program = findCodeServer();
  if (!program) throw new Error('code-server was not found. `npm test` installs it.');

  const userData = path.join(options.profile, 'user-data');
  writeJson(path.join(userData, 'User/settings.json'), { ...QUIET_AND_OFFLINE, ...options.settings });
  if (options.chinese) registerChinese(userData);

  const config = options.login?.file ?? path.join(options.profile, 'config.yaml');
  writeJson(config, options.login ? { auth: 'password', password: options.login.password } : { auth: 'none' });

  const profileFlags = [
    ...['--config', config],
    ...['--user-data-dir', userData],
    ...['--extensions-dir', path.join(options.profile, 'extensions')],
  ];
  const env = {
    ...options.env,
    EXTENSIONS_GALLERY: '{}',
    // Inside a VS Code terminal this would make code-server hand over to the running window.
    VSCODE_IPC_HOOK_CLI: undefined,
    // The conda launcher runs the first `node` on PATH, which must be its own.
    PATH: [path.dirname(program), options.env.PATH ?? process.env.PATH].join(path.delimiter),
  };
  if (options.vsix)
    await execa(program, [...profileFlags, '--install-extension', options.vsix, '--force'], { env, extendEnv: false });

  const flags = '--bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-proxy';
  const locale = options.chinese ? ['--locale', 'zh-cn'] : [];
  const server = spawn(program, [...profileFlags, ...flags.split(' '), ...locale], { env, detached: IN_OWN_GROUP });
  const exited = once(server, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    let output = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /listening on (http:\/\/[\d.:]+)\//.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  return {
    url,
    async stop() {
      // The launcher does not `exec`, so its whole process group has to go.
      stopTree(server, 'SIGKILL');
      await exited;
    },
  };
}

/** VS Code only switches language for a registered pack. An empty one is enough for an extension's own texts. */
function registerChinese(userData: string): void {
  const translations = path.join(userData, 'zh-cn.i18n.json');
  writeJson(translations, { contents: {} });
  writeJson(path.join(userData, 'languagepacks.json'), {
    'zh-cn': {
      hash: 'empty',
      label: '中文(简体)',
      extensions: [{ extensionIdentifier: { id: 'test.empty-language-pack' }, version: '1.0.0' }],
      translations: { vscode: translations },
    },
  });
}

function writeJson(file: string, value: unknown): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value, null, 2), { mode: 0o600 });
}
