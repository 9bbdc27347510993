// The channel between the editor and the thread of its Guard. Both ends load this file, so it imports only types.
import type { MessagePort, Worker } from 'node:worker_threads';
import type { BirpcOptions } from 'birpc';
import type { Environment } from '../common/environment';
import type { Language } from '../common/localized';
import type { AuditRecord } from '../guard/audit/record';
import type { GuardOptions } from '../guard/options';
import type { CardView } from '../presentation/card-view';
import type { Summary } from './views';

/** What the thread is started with. */
export interface WindowSetup {
  environment: Environment;
  language: Language;
  version: string;
  builtFolder: string;
  /** Real, portable paths. */
  folders: string[];
}

/** A block as its notification needs it. The arguments stay in the thread. */
export type Block = Omit<AuditRecord, 'args'>;

/** What the thread tells the editor. */
export interface WindowEvents {
  log: Parameters<GuardOptions['log']>;
  /** At most a few times a second, however many calls there are. */
  changed: [summary: Summary];
  policiesChanged: [];
  blocked: [block: Block];
  settled: [cardId: string];
}

type WindowEvent = { [Name in keyof WindowEvents]: [Name, ...WindowEvents[Name]] }[keyof WindowEvents];

/** What the thread can ask of the editor. */
export interface EditorApi {
  emit(...event: WindowEvent): void;
  /** Shows the card. It rejects if nothing can be shown, and so the call is rejected. */
  ask(card: CardView): Promise<void>;
}

/** An API of objects with methods, as another thread sees it: the same methods, each giving a promise. */
export type Remote<Api> = {
  [Part in keyof Api]: {
    [Name in keyof Api[Part]]: Api[Part][Name] extends (...args: infer Args) => infer Result
      ? (...args: Args) => Promise<Awaited<Result>>
      : never;
  };
};

/** Turns `remote.part.method(…)` into `call('part.method', […])`. */
export function remote<Api>(call: (path: string, args: unknown[]) => Promise<unknown>): Remote<Api> {
  const byName = (get: (name: string) => unknown): object => new Proxy({}, { get: (_, name) => get(String(name)) });
  return byName((part) =>
    byName(
      (method) =>
        (...args: unknown[]) =>
          call(`${part}.${method}`, args),
    ),
  ) as Remote<Api>;
}

/** The method that a path from `remote` names. */
export function methodAt(api: object, path: string): (...args: unknown[]) => unknown {
  const [part = '', method = ''] = path.split('.');
  const owner = Reflect.get(api, part);
  return (...args) => owner[method](...args);
}

/** Messages keep their order. No request times out, because a human may take long over a card. */
export function over(port: MessagePort | Worker): Pick<BirpcOptions, 'post' | 'on' | 'timeout'> {
  return { post: (data) => port.postMessage(data), on: (listener) => void port.on('message', listener), timeout: -1 };
}
