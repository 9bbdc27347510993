// Stands in for node:net in the hook's bundle. Loading that module and its streams takes as long as all the rest of a
// hook, so this uses the TCP handle that lies under it, with only what the bridge's `Channel` needs.

/** The handle is not a documented API, so a Node that is newer than the tested ones gets node:net itself. */
const NEWEST_TESTED_NODE = 24;

interface Request {
  oncomplete(status: number): void;
  buffer?: Buffer;
}

/** A method that gives a number gives 0, or an error's code. */
interface Handle {
  connect(request: Request, address: string, port: number): number;
  writeBuffer(request: Request, data: Buffer): number;
  readStart(): number;
  setNoDelay(enable: boolean): number;
  onread(data: ArrayBuffer): void;
  close(done: () => void): void;
}

interface Bindings {
  tcp_wrap: { TCP: new (kind: number) => Handle; TCPConnectWrap: new () => Request; constants: { SOCKET: number } };
  stream_wrap: {
    WriteWrap: new () => Request;
    streamBaseState: Int32Array;
    kReadBytesOrError: number;
    kArrayBufferOffset: number;
  };
}

function binding<Name extends keyof Bindings>(name: Name): Bindings[Name] {
  return (process as unknown as { binding(name: string): Bindings[Name] }).binding(name);
}

/** Every failure, and the peer's hanging up, end in the `close` event. */
class LightSocket {
  destroyed = false;
  bytesRead = 0;
  private readonly handle: Handle;
  private readonly listeners: Record<string, (data?: Buffer) => void> = {};
  /** Undefined once it is connected. */
  private unsent: Buffer[] | undefined = [];

  constructor(port: number, address: string) {
    const { TCP, TCPConnectWrap, constants } = binding('tcp_wrap');
    this.handle = new TCP(constants.SOCKET);
    const request = new TCPConnectWrap();
    request.oncomplete = (status) => (status === 0 && !this.destroyed ? this.start() : this.destroy());
    if (this.handle.connect(request, address, port) !== 0) this.destroy();
  }

  on(event: string, listener: (data?: Buffer) => void): void {
    this.listeners[event] = listener;
  }

  setNoDelay(): void {
    this.handle.setNoDelay(true);
  }

  write(data: Buffer): void {
    if (this.unsent) return void this.unsent.push(data);
    const request = new (binding('stream_wrap').WriteWrap)();
    // The request keeps the data alive until it is sent.
    request.buffer = data;
    request.oncomplete = (status) => status < 0 && this.destroy();
    if (this.handle.writeBuffer(request, data) !== 0) this.destroy();
  }

  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.handle.close(() => this.listeners.close?.());
  }

  private start(): void {
    const { streamBaseState, kReadBytesOrError, kArrayBufferOffset } = binding('stream_wrap');
    this.handle.onread = (data) => {
      const bytes = streamBaseState[kReadBytesOrError] ?? -1;
      if (bytes < 0) return this.destroy();
      this.bytesRead += bytes;
      if (bytes > 0) this.listeners.data?.(Buffer.from(data, streamBaseState[kArrayBufferOffset], bytes));
    };
    this.handle.readStart();
    const unsent = this.unsent ?? [];
    this.unsent = undefined;
    for (const data of unsent) this.write(data);
  }
}

export default {
  connect(port: number, address: string): LightSocket {
    if (parseInt(process.versions.node) <= NEWEST_TESTED_NODE) return new LightSocket(port, address);
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    return (require('net') as { connect(port: number, address: string): LightSocket }).connect(port, address);
  },
};
