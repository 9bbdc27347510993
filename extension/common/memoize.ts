/** Computes something from an object once. It suits objects that are never changed in place, such as policies. */
export function memoize<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const cache = new WeakMap<Key, Result>();
  return (key) => {
    let result = cache.get(key) as Result;
    if (result === undefined && !cache.has(key)) cache.set(key, (result = compute(key)));
    return result;
  };
}
