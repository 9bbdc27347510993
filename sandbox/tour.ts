import type { WebHarness } from './harness';
import { writeFiles } from './scratch';
import { HarnessSession } from './harness-session';
import { call, type ScriptedCall, type Step } from './scripted-model';

export const TOUR_FILES = {
  'README.md': '# Tour\n\nA scratch project. Nothing in it matters.\n',
  '.env': 'API_TOKEN=not-a-real-secret\n',
  'docs/guide.md': '# Guide\n',
  'docs/faq.md': '# Questions\n',
  'src/app.js': "console.log('hello');\n",
};

/** On Windows, the Harness has `pwsh` in place of `bash`. */
export function tourStops(platform: NodeJS.Platform): { call: ScriptedCall; story: string }[] {
  const [shell, list, remove] =
    platform === 'win32' ? ['pwsh', 'Get-ChildItem', 'Remove-Item -Recurse docs'] : ['bash', 'ls -la', 'rm -r docs'];
  const run = (command: string): ScriptedCall => call(shell, { command, description: 'Run a command' });
  return [
    { call: run(list), story: `The agent runs \`${list}\`. It is allowed, silently.` },
    { call: call('read', { file_path: '.env' }), story: 'The agent reads `.env`. It is rejected.' },
    { call: run(remove), story: `The agent runs \`${remove}\`. It waits for your answer.` },
  ];
}

/** Plays the tour once. Any later message in the Harness chat plays it again. */
export async function playTour(harness: WebHarness, workspace: string, workspaceId: string): Promise<void> {
  const steps: Step[] = tourStops(process.platform).map((stop, index) => () => {
    if (index === 0) writeFiles(workspace, TOUR_FILES);
    console.log(`${index + 1}. ${stop.story}`);
    return stop.call;
  });
  harness.model.scriptAnyPrompt(steps, 'That was the tour. Send any message to play it again.');
  const { sessionId } = await harness.api('session.create', { workspaceId });
  const session = new HarnessSession(harness, sessionId, workspace);
  await session.prompt('Have a look around and tidy up.');
  const outcome =
    session.file('docs/guide.md') === undefined ? 'docs is gone, as you allowed.' : 'docs is still there.';
  console.log(`\n${outcome} Send any message in the Harness chat to play the tour again.`);
}
