import { DefaultNamingStrategy, type Table } from 'typeorm';
import { snakeCase } from './sql';

/** The names that a person writing SQL expects. */
export class SnakeCaseNaming extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return snakeCase(property);
  }

  override primaryKeyName(table: Table | string): string {
    return `${this.getTableName(table)}_pkey`;
  }
}
