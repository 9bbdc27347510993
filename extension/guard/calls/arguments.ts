/** The characters in a call's text arguments. */
export function sizeOfArguments(args: unknown): number {
  const values: unknown[] = typeof args === 'object' && args !== null ? Object.values(args) : [args];
  return values.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), 0);
}
