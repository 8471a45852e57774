/** The part of `localStorage` that the client uses. */
export interface ClientStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

export interface StoredValue<Value> {
  read(): Value | null;
  /** Null removes the value. */
  write(value: Value | null): void;
}

/** A framed page may be denied storage, and storage may be full. The value is then kept in memory. */
export function storedIn<Value>(
  getStorage: () => ClientStorage | null,
  name: string,
): StoredValue<Value> {
  const key = `ventuno.${name}`;
  let unsaved: { value: Value | null } | null = null;
  return {
    read() {
      try {
        return unsaved
          ? unsaved.value
          : (JSON.parse(getStorage()?.getItem(key) ?? 'null') as Value | null);
      } catch {
        return null;
      }
    },
    write(value) {
      unsaved = { value };
      try {
        const storage = getStorage();
        if (value === null) storage?.removeItem(key);
        else storage?.setItem(key, JSON.stringify(value));
        if (storage) unsaved = null;
      } catch {
        // The value stays in memory.
      }
    },
  };
}
