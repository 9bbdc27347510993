import type { Socket } from 'node:net';
import { isRecord } from '../common/values';

const MAX_MESSAGE_MIB = 64;
const MAX_MESSAGE_BYTES = MAX_MESSAGE_MIB * 2 ** 20;
/** All that is read from a peer that has not proved itself. */
const MAX_HANDSHAKE_BYTES = 1024;
const HEADER_BYTES = 4;

/** Messages on a socket. A frame is a 32-bit length and that many bytes of one JSON object. */
export class Channel<Outgoing extends object> {
  /** Set once the peer has proved itself. */
  trusted = false;
  private chunks: Buffer[] = [];
  private buffered = 0;
  private bodyBytes: number | undefined;

  /** If `onMessage` throws, the channel closes. */
  constructor(
    private readonly socket: Socket,
    private readonly onMessage: (message: Record<string, unknown>) => void,
    onClose: () => void,
  ) {
    socket.setNoDelay();
    socket.on('data', (chunk: Buffer) => {
      try {
        this.read(chunk);
      } catch {
        // Whoever breaks the framing does not speak this protocol, and gets no answer.
        this.close();
      }
    });
    socket.on('error', () => this.close());
    socket.on('end', () => this.close());
    socket.on('close', onClose);
  }

  get closed(): boolean {
    return this.socket.destroyed;
  }

  /** Throws if the message is too long. */
  send(message: Outgoing): void {
    const json = JSON.stringify(message);
    const bytes = Buffer.byteLength(json);
    if (bytes > MAX_MESSAGE_BYTES) throw new RangeError(`it is over the limit of ${MAX_MESSAGE_MIB} MiB a message`);
    const frame = Buffer.allocUnsafe(HEADER_BYTES + bytes);
    frame.write(json, frame.writeUInt32BE(bytes));
    if (!this.closed) this.socket.write(frame);
  }

  close(): void {
    this.socket.destroy();
  }

  private read(chunk: Buffer): void {
    if (!this.trusted && this.socket.bytesRead > MAX_HANDSHAKE_BYTES)
      throw new RangeError('The handshake is too long.');
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (!this.closed && this.buffered >= (this.bodyBytes ?? HEADER_BYTES)) {
      if (this.bodyBytes === undefined) {
        this.bodyBytes = this.take(HEADER_BYTES).readUInt32BE();
        const limit = this.trusted ? MAX_MESSAGE_BYTES : MAX_HANDSHAKE_BYTES;
        if (this.bodyBytes > limit) throw new RangeError('The frame is too long.');
      } else {
        const message: unknown = JSON.parse(this.take(this.bodyBytes).toString());
        this.bodyBytes = undefined;
        if (!isRecord(message)) throw new TypeError('The frame holds no object.');
        this.onMessage(message);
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
