/** Words without which a script can neither delete, write, start nor send anything, nor load another script. */
const EFFECTFUL =
  /\b(fs|fs-extra|child_process|fetch|https?|axios|eval|Deno|Bun|rimraf|execa|zx|shelljs|del|env)\b|\$(?:\.sync)?(?:`|\(\{)|\b(drop|truncate|delete)\s+(table|database|from)\b/i;

/** False if a project's script shows by its words that it does no definite harm, which spares parsing it. */
export function mayDoHarm(script: string): boolean {
  return EFFECTFUL.test(script.replace(/^#!.*|process\.env\.\w+/g, ''));
}
