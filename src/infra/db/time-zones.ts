import { invalidField } from '../common';
import type { Reader } from './database';
import { sqlStateOf } from './errors';
import { sql } from './sql';

const INVALID_PARAMETER = '22023';

/** Node and Postgres each have their own list of zones, and days are counted by Postgres. */
export async function checkTimeZone(database: Reader, name: string): Promise<void> {
  await database.rows(sql`SELECT now() AT TIME ZONE ${name}`).catch((error: unknown) => {
    if (sqlStateOf(error) !== INVALID_PARAMETER) throw error;
    throw invalidField('timeZone', 'is not one that the database knows');
  });
}
