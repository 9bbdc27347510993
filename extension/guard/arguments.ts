/** One of a call's arguments, which may have any shape. */
export function argumentOf(args: unknown, name: string): unknown {
  return typeof args === 'object' && args !== null ? Reflect.get(args, name) : undefined;
}

export function textArgument(args: unknown, name: string): string {
  const value = argumentOf(args, name);
  return typeof value === 'string' ? value : '';
}
