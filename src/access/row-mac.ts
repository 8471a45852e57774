import { canonicalJson } from '../evidence/leaf';
import type { KeyName, Keyring } from '../platform/keyring';

/** Tells the rows that a server wrote from those that were put in the database without the secret. */
export class RowMac<Row> {
  /** Stored MACs depend on what `covered` gives: changing it needs a migration. */
  constructor(
    private readonly keyring: Keyring,
    private readonly covered: (row: Row) => [key: KeyName, fields: object],
  ) {}

  of(row: Row): string {
    const [key, fields] = this.covered(row);
    return this.keyring.mac(key, canonicalJson(fields));
  }

  isAuthentic(row: Row & { mac: string }): boolean {
    const [key, fields] = this.covered(row);
    try {
      return this.keyring.isAuthentic(key, canonicalJson(fields), row.mac);
    } catch {
      // Postgres takes JSON that has no canonical form, such as 1e999. No server wrote that.
      return false;
    }
  }
}
