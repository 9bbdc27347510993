import type { Context } from '../core/context';
import type { Value } from '../core/value';

/** On Windows a script goes on after a `cd` that fails, in the folder where it was. */
export class FailedChange {
  /** Where the shell still is if a folder that it entered was not there. */
  private stayedIn: string | undefined;

  /** The context in another folder. One that is missing may have been made by a program, so entering it may work. */
  enter(context: Context, name: Value, mayGoOn: boolean): Context {
    const location = context.files.locate(name);
    // Nothing is known of a drive of another machine.
    const isMissing = location && !location.entry && location.path[1] !== ':';
    if (!isMissing) this.stayedIn = undefined;
    else if (mayGoOn) this.stayedIn ??= context.cwd;
    return context.inFolder(name);
  }

  /** Follows commands joined by `&&`, of which none runs after a `cd` among them that fails. */
  whileSucceeding<Step, T>(steps: readonly Step[], follow: (step: Step) => T[]): T[] {
    let failed: string | undefined;
    const results = steps.flatMap((step) => {
      const before = this.stayedIn;
      const result = follow(step);
      if (before === undefined) [failed, this.stayedIn] = [failed ?? this.stayedIn, undefined];
      return result;
    });
    this.stayedIn ??= failed;
    return results;
  }

  /** Follows a command in each folder where the shell may be. */
  inEachFolder<T>(context: Context, follow: (context: Context) => T[]): T[] {
    const { stayedIn } = this;
    if (stayedIn === undefined) return follow(context);
    return [...context.trace.disk.perhaps(() => follow(context.with({ cwd: stayedIn }))), ...follow(context)];
  }
}
