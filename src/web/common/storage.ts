type Area = 'localStorage' | 'sessionStorage';

/** A value kept in the browser. A framed page may be denied storage, and must work without it. */
export function stored<Value>(area: Area, name: string) {
  const key = `ventuno.${name}`;
  return {
    read(): Value | null {
      try {
        return JSON.parse(window[area].getItem(key) ?? 'null') as Value | null;
      } catch {
        return null;
      }
    },
    /** Says whether it was kept. Null forgets it. */
    write(value: Value | null): boolean {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}
