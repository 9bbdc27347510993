import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import writeFileAtomic from 'write-file-atomic';
import type { GuardOptions } from '../guard/guard';
import { ClientConnection, type ServingGuard } from './client-connection';
import { windowFile, type WindowRecord, windowsFolder, withdrawWindow } from './discovery';
import { LOOPBACK, PROTOCOL_VERSION } from './protocol';

export interface BridgeOptions {
  guard: ServingGuard;
  guardHome: string;
  /** The window's folders: real, portable paths. */
  folders: readonly string[];
  /** The extension's. */
  version: string;
  log: GuardOptions['log'];
}

export interface Bridge {
  /** The file by which agents find the window. */
  readonly file: string;
  update(change: { folders?: readonly string[]; focused?: boolean }): void;
  /** Agents take their pending calls to another Guard. */
  close(): void;
}

/** Lets agents find this window and use its Guard. Rejects if the guard's home cannot be written. */
export async function startBridge({ guard, guardHome, folders, version, log }: BridgeOptions): Promise<Bridge> {
  const tokens = { secret: randomBytes(32).toString('hex'), proof: randomBytes(32).toString('hex') };
  const connections = new Set<ClientConnection>();
  const server = net.createServer((socket) => {
    const connection = new ClientConnection(socket, tokens, guard, () => connections.delete(connection));
    connections.add(connection);
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  server.on('error', (error) => log('error', `The bridge failed: ${error.message}`));

  const record: WindowRecord = {
    protocol: PROTOCOL_VERSION,
    version,
    pid: process.pid,
    port: (server.address() as net.AddressInfo).port,
    ...tokens,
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
    file: windowFile(guardHome, record),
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
      guard.handOver();
      for (const connection of connections) connection.close();
    },
  };
}

export function publishWindow(guardHome: string, record: WindowRecord): void {
  fs.mkdirSync(windowsFolder(guardHome), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(windowFile(guardHome, record), JSON.stringify(record), { mode: 0o600, fsync: false });
}
