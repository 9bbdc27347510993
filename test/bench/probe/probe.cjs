const [fs, http, hooks, v8, vm] = ['fs', 'http', 'perf_hooks', 'v8', 'vm'].map(process.getBuiltinModule);

exports.activate = () => {
  v8.setFlagsFromString('--expose-gc');
  const collectGarbage = vm.runInNewContext('gc');
  const delays = hooks.monitorEventLoopDelay({ resolution: 1 });
  const server = http.createServer((_, response) => {
    const longestStall = delays.max / 1e6;
    // The forced collection is the probe's own stall.
    delays.disable();
    collectGarbage();
    setTimeout(() => {
      delays.reset();
      delays.enable();
      response.end(JSON.stringify({ longestStall, heapMegabytes: process.memoryUsage().heapUsed / 1e6 }));
    }, 200);
  });
  server.listen(0, '127.0.0.1', () => fs.writeFileSync(process.env.PROBE_PORT_FILE, String(server.address().port)));
};
