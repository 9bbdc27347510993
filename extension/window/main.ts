// The thread that holds a window's Guard, so that no call holds up the extension host.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { describeError } from '../policy/layer-file';
import { createWindow } from './api';
import { type EditorApi, methodAt, over, type WindowSetup } from './channel';

const setup: WindowSetup = workerData;

const editor = createBirpc<EditorApi>(
  {},
  {
    ...over(parentPort as MessagePort),
    eventNames: ['emit'],
    resolver:
      (path) =>
      async (...args) => {
        try {
          return await methodAt(api, path)(...args);
        } catch (error) {
          // Only an error's message and stack reach the other thread, so it is put into the user's language here.
          throw Object.assign(new Error(describeError(error)[setup.language]), { stack: (error as Error).stack });
        }
      },
  },
);
const api = createWindow(setup, editor);

// Like the extension host itself, the thread outlives a promise that nobody waits for.
process.on('unhandledRejection', (error) => void editor.emit('log', 'error', describeError(error).en));
