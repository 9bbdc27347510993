const [events, fs, http, inspector, hooks, v8, vm] = [
  'events',
  'fs',
  'http',
  'inspector',
  'perf_hooks',
  'v8',
  'vm',
].map(process.getBuiltinModule);

/** The heap of the Guard's thread after a collection, in bytes. */
async function threadHeap() {
  const session = new inspector.Session();
  session.connect();
  const attached = events.once(session, 'NodeWorker.attachedToWorker');
  session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  const [{ params }] = await attached;
  const expression = `process.getBuiltinModule('vm').runInNewContext('gc')(), process.memoryUsage().heapUsed`;
  const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } });
  const answered = events.once(session, 'NodeWorker.receivedMessageFromWorker');
  session.post('NodeWorker.sendMessageToWorker', { sessionId: params.sessionId, message });
  const [answer] = await answered;
  session.disconnect();
  return JSON.parse(answer.params.message).result.result.value;
}

exports.activate = () => {
  v8.setFlagsFromString('--expose-gc');
  const collectGarbage = vm.runInNewContext('gc');
  const delays = hooks.monitorEventLoopDelay({ resolution: 1 });
  const server = http.createServer(async (_, response) => {
    const longestStall = delays.max / 1e6;
    // The forced collection is the probe's own stall.
    delays.disable();
    collectGarbage();
    const heapMegabytes = (process.memoryUsage().heapUsed + (await threadHeap())) / 1e6;
    setTimeout(() => {
      delays.reset();
      delays.enable();
      response.end(JSON.stringify({ longestStall, heapMegabytes }));
    }, 200);
  });
  server.listen(0, '127.0.0.1', () => fs.writeFileSync(process.env.PROBE_PORT_FILE, String(server.address().port)));
};
