/** Gives the value of the key. If the map lacks the key, `initial` is stored first. */
export function getOrInsert<Value>(map: Map<string, Value>, key: string, initial: Value): Value {
  const value = map.get(key);
  if (value === undefined) map.set(key, initial);
  return value ?? initial;
}
