// Opens VS Code and the Harness, with the guard in both, in a profile of their own.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { currentEnvironment } from '../extension/agents/environment';
import { version } from '../package.json';
import { listWindows } from '../extension/bridge/discovery';
import { mountPlugin } from '../extension/agents/harness/install/mount';
import { WebHarness } from './harness';
import { BUILT_PLUGIN, REPOSITORY, Scratch, until } from './scratch';
import { editorProfileFor, openEditor, openInBrowser } from './editor';
import { playTour, TOUR_FILES } from './tour';

const apiKey = process.env.DEEPSEEK_API_KEY;
const folder = process.argv[2] && path.resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
if (folder && !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`${folder} is not a folder.`);
  process.exit(2);
}
if (folder && !apiKey) console.log(`Without DEEPSEEK_API_KEY the tour plays in a scratch project, not in ${folder}.`);

// A real model keeps its chats and settings between runs. The tour starts afresh.
const root = path.join(REPOSITORY, '.cache', apiKey ? 'profile' : 'tour');
const profile = editorProfileFor(root);
if (!apiKey) for (const old of [root, profile]) fs.rmSync(old, { recursive: true, force: true });
const scratch = new Scratch(root);
const workspace = (apiKey && folder) || scratch.workspace(TOUR_FILES);
const homes = { DSH_HOME: scratch.harnessHome, DSH_TOOL_GUARD_HOME: scratch.guardHome };
// Real work needs the user's own tools and git settings.
const env = apiKey
  ? { ...realModel(), ...process.env, HOME: os.homedir(), TMPDIR: os.tmpdir(), ...homes }
  : { ...scratch.env, ...homes };
mountPlugin({ environment: currentEnvironment(env), pluginFile: BUILT_PLUGIN, version });

const [editor, harness] = await Promise.all([
  openEditor({
    profile,
    workspace,
    env,
    secretFolder: apiKey ? scratch.guardHome : undefined,
  }),
  WebHarness.start(scratch, { cwd: workspace, env }),
]);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.once(signal, () => void Promise.all([editor?.stop(), harness.stop()]).then(() => process.exit(0)));
}

// So that the Harness's page offers the folder.
const { workspace: listed } = await harness.api('workspace.create', { path: workspace });

console.log(`\nProject:  ${workspace}\nHarness:  ${harness.url}`);
console.log(
  `VS Code:  ${editor?.description ?? 'not found (neither `code` nor code-server), so the embedded guard asks in the Harness chat'}`,
);
console.log(`Model:    ${apiKey ? 'DeepSeek' : 'scripted, as DEEPSEEK_API_KEY is not set'}\nPress Ctrl-C to stop.\n`);
if (apiKey || !editor) openInBrowser(harness.url);

if (!apiKey) {
  if (editor) {
    console.log('The tour starts once VS Code is open.');
    await until(() => listWindows(scratch.guardHome).length > 0, Infinity);
  }
  await playTour(harness, workspace, listed.workspaceId);
}

/** Undoes the scripted model's address, which the Harness is otherwise started with. */
function realModel(): NodeJS.ProcessEnv {
  return { DEEPSEEK_BASE_URL: undefined, DEEPSEEK_SEARCH_BASE_URL: undefined };
}
