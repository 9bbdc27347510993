// The least that a JSON-RPC round trip costs: the library as it comes, and a handler that does nothing.
import net from 'node:net';
import rpc from 'vscode-jsonrpc/node';

const server = net.createServer({ noDelay: true }, (socket) => {
  const connection = rpc.createMessageConnection(
    new rpc.SocketMessageReader(socket),
    new rpc.SocketMessageWriter(socket),
  );
  connection.onRequest('empty', () => null);
  connection.listen();
  socket.on('close', () => process.exit());
});
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
