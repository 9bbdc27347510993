import { useLayoutEffect, useState } from 'preact/hooks';

const SETTLE_MS = 500;

/** False for a moment after something has appeared or moved, when a click was meant for what was there before. */
export function useHasSettled(position: number | string): boolean {
  const [settledAt, setSettledAt] = useState<typeof position>();
  useLayoutEffect(() => {
    setSettledAt(undefined);
    const timer = setTimeout(() => setSettledAt(position), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [position]);
  return settledAt === position;
}
