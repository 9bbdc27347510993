/** One of a call's arguments, which may have any shape. */
export function argumentOf(args: unknown, name: string): unknown {
  return typeof args === 'object' && args !== null ? Reflect.get(args, name) : undefined;
}

export function textArgument(args: unknown, name: string): string {
  const value = argumentOf(args, name);
  return typeof value === 'string' ? value : '';
}

/** The characters in a call's text arguments. */
export function sizeOfArguments(args: unknown): number {
  const values: unknown[] = typeof args === 'object' && args !== null ? Object.values(args) : [args];
  return values.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), 0);
}
