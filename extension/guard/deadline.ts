import type { Clock } from './clock';

const TICK_MS = 1000;

interface DeadlineEvents {
  /** `waited` is false if time was skipped: by sleep, a clock that was set forward, or a call that held the thread. */
  passed(waited: boolean): void;
  /** The clock was set back, and `at` with it. */
  moved(): void;
}

/** Passes as soon as either clock says so: setting the time back or sleeping never makes a wait longer. */
export class Deadline {
  /** Epoch milliseconds. */
  at: number;
  private readonly steadyAt: number;
  private cancelTimer: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    milliseconds: number,
    private readonly events: DeadlineEvents,
  ) {
    this.at = clock.now() + milliseconds;
    this.steadyAt = clock.steady() + milliseconds;
    this.schedule(milliseconds);
  }

  /** Fires its events now if they are due. After sleep a call or a click can come before the timer does. */
  check(): void {
    if (!this.cancelTimer) return;
    this.cancel();
    const now = this.clock.now();
    const steadyLeft = this.steadyAt - this.clock.steady();
    if (steadyLeft <= 0 || now >= this.at) return this.events.passed(Math.abs(steadyLeft) < TICK_MS);
    this.schedule(Math.min(steadyLeft, this.at - now));
    if (this.at - now > steadyLeft + TICK_MS) {
      this.at = Math.round(now + steadyLeft);
      this.events.moved();
    }
  }

  cancel(): void {
    this.cancelTimer?.();
    this.cancelTimer = undefined;
  }

  private schedule(left: number): void {
    this.cancelTimer = this.clock.after(Math.min(left, TICK_MS), () => this.check());
  }
}
