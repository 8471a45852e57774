import { Client } from 'pg';
import { Pipeline } from '../../src/infra/db/pipeline';
import { freshDatabase } from '../support/database';

/** One connection to an empty database, for the tests of one file. */
export function useConnection() {
  let database;
  const send = (statements, prepare) =>
    connection.client.query(new Pipeline(statements.map((statement) => ({ statement, prepare }))))
      .results;
  const connection = {
    client: undefined,
    /** Each gives the rows of every statement. */
    prepared: (...statements) => send(statements, true),
    unprepared: (...statements) => send(statements, false),
  };
  beforeAll(async () => {
    database = await freshDatabase();
    connection.client = new Client(database.url);
    await connection.client.connect();
    await connection.client.query("SET timezone = 'UTC'");
  });
  afterAll(async () => {
    await connection.client.end();
    await database.drop();
  });
  return connection;
}
