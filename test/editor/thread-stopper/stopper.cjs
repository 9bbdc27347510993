/* eslint-disable @typescript-eslint/no-require-imports -- Only `require` is given the `vscode` module. */
const { Session } = require('node:inspector');
const vscode = require('vscode');

exports.activate = () =>
  vscode.commands.registerCommand('test.stopThreads', () => {
    const session = new Session();
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression: 'process.exit(7)' } });
    session.connect();
    // The thread that replaces the stopped one is left alone.
    session.once('NodeWorker.attachedToWorker', ({ params: { sessionId } }) =>
      setImmediate(() => session.post('NodeWorker.sendMessageToWorker', { sessionId, message })),
    );
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  });
