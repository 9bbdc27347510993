import type { Socket } from 'node:net';
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  Disposable,
  type Message,
  type MessageConnection,
} from 'vscode-jsonrpc/node';

const MAX_MESSAGE_MIB = 64;
const MAX_MESSAGE_BYTES = MAX_MESSAGE_MIB * 2 ** 20;
/** All that is read from a peer that has not proved itself. */
const MAX_HANDSHAKE_BYTES = 1024;
const HEADER_BYTES = 4;

/**
 * JSON-RPC on a socket. A frame is a 32-bit length and that many bytes of JSON: the library's own framing has no limit
 * and would buffer whatever a stranger sends.
 */
export class Channel {
  readonly rpc: MessageConnection;
  /** Set once the peer has proved itself. */
  trusted = false;

  constructor(
    private readonly socket: Socket,
    onClose: () => void,
  ) {
    this.rpc = createMessageConnection(new FrameReader(socket, () => this.trusted), new FrameWriter(socket));
    socket.setNoDelay();
    socket.on('error', () => this.close());
    socket.on('end', () => this.close());
    socket.on('close', () => {
      this.close();
      onClose();
    });
    this.rpc.listen();
  }

  get closed(): boolean {
    return this.socket.destroyed;
  }

  /** Rejects what is pending, at once. */
  close(): void {
    this.socket.destroy();
    this.rpc.dispose();
  }
}

class FrameReader extends AbstractMessageReader {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private bodyBytes: number | undefined;

  constructor(
    private readonly socket: Socket,
    private readonly isTrusted: () => boolean,
  ) {
    super();
  }

  listen(deliver: DataCallback): Disposable {
    const read = (chunk: Buffer): void => {
      try {
        this.read(chunk, deliver);
      } catch {
        // Whoever breaks the framing does not speak this protocol, and gets no answer.
        this.socket.destroy();
      }
    };
    this.socket.on('data', read);
    return Disposable.create(() => this.socket.off('data', read));
  }

  private read(chunk: Buffer, deliver: DataCallback): void {
    const trusted = this.isTrusted();
    if (!trusted && this.socket.bytesRead > MAX_HANDSHAKE_BYTES) throw new RangeError('The handshake is too long');
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (this.buffered >= (this.bodyBytes ?? HEADER_BYTES)) {
      if (this.bodyBytes === undefined) {
        this.bodyBytes = this.take(HEADER_BYTES).readUInt32BE();
        if (this.bodyBytes > (trusted ? MAX_MESSAGE_BYTES : MAX_HANDSHAKE_BYTES)) throw new RangeError('Too long');
      } else {
        const body = this.take(this.bodyBytes);
        this.bodyBytes = undefined;
        deliver(JSON.parse(body.toString()) as Message);
      }
    }
  }

  private take(bytes: number): Buffer {
    const all = (this.chunks.length === 1 && this.chunks[0]) || Buffer.concat(this.chunks);
    this.chunks = all.length > bytes ? [all.subarray(bytes)] : [];
    this.buffered -= bytes;
    return all.subarray(0, bytes);
  }
}

class FrameWriter extends AbstractMessageWriter {
  constructor(private readonly socket: Socket) {
    super();
  }

  async write(message: Message): Promise<void> {
    const json = JSON.stringify(message);
    const bytes = Buffer.byteLength(json);
    if (bytes > MAX_MESSAGE_BYTES) throw new RangeError(`it is over the limit of ${MAX_MESSAGE_MIB} MiB a message`);
    const frame = Buffer.allocUnsafe(HEADER_BYTES + bytes);
    frame.write(json, frame.writeUInt32BE(bytes));
    this.socket.write(frame);
  }

  end(): void {
    this.socket.end();
  }
}
