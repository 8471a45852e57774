/** A value kept in the browser. A framed page may be denied storage, and must work without it. */
export function stored<Value>(
  name: string,
  area: 'localStorage' | 'sessionStorage' = 'localStorage',
) {
  const key = `ventuno.${name}`;
  return {
    read(): Value | null {
      try {
        return JSON.parse(window[area].getItem(key) ?? 'null') as Value | null;
      } catch {
        return null;
      }
    },
    /** Null removes the value. */
    write(value: Value | null): void {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify(value));
      } catch {
        // Storage is denied or full.
      }
    },
  };
}
