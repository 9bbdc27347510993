import { once } from 'node:events';
import net from 'node:net';
import type { Guard, GuardOptions } from '../guard/guard';
import { publishWindow, type WindowRecord, withdrawWindow } from './discovery';
import { PluginConnection } from './plugin-connection';
import { LOOPBACK, PROTOCOL_VERSION, randomToken } from './protocol';

export interface BridgeOptions {
  guard: Pick<Guard, 'connect'>;
  guardHome: string;
  /** The window's folders: real, portable paths. */
  folders: readonly string[];
  /** The extension's. */
  version: string;
  log: GuardOptions['log'];
}

export interface Bridge {
  update(change: { folders?: readonly string[]; focused?: boolean }): void;
  /** Plugins take their pending calls to another Guard. */
  close(): void;
}

/** Lets Harness plugins find this window and use its Guard. Rejects if the guard's home cannot be written. */
export async function startBridge({ guard, guardHome, folders, version, log }: BridgeOptions): Promise<Bridge> {
  const secret = randomToken();
  const connections = new Set<PluginConnection>();
  const server = net.createServer((socket) => {
    const connection = new PluginConnection(socket, secret, guard, () => connections.delete(connection));
    connections.add(connection);
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  server.on('error', (error) => log('error', `The bridge failed: ${error.message}`));

  const record: WindowRecord = {
    protocol: PROTOCOL_VERSION,
    version,
    pid: process.pid,
    port: (server.address() as net.AddressInfo).port,
    secret,
    folders: [...folders],
    focusedAt: Date.now(),
  };
  try {
    publishWindow(guardHome, record);
  } catch (error) {
    server.close();
    throw error;
  }

  return {
    update(change) {
      if (!server.listening || !(change.folders || change.focused)) return;
      if (change.folders) record.folders = [...change.folders];
      if (change.focused) record.focusedAt = Date.now();
      try {
        publishWindow(guardHome, record);
      } catch (error) {
        log('warning', `The window's discovery file is out of date: ${String(error)}`);
      }
    },
    close() {
      withdrawWindow(guardHome, record);
      server.close();
      for (const connection of connections) connection.close();
    },
  };
}
