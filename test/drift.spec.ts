import { connect } from '../src/infra/db/storage';
import { SCHEMA } from '../src/server/schema';
import { useCasino } from './support/casino';
import { document } from './support/contract';
import { describeOnPostgres } from './support/database';

const casino = useCasino({ isSandbox: true });

it('serves the committed OpenAPI document (if not, run `npm run openapi`)', async () => {
  expect(await (await fetch(`${casino.url}/openapi.json`)).json()).toEqual(document);
  expect(await (await fetch(`${casino.url}/docs`)).text()).toContain('swagger-ui');
});

describeOnPostgres('the migrations', () => {
  it('give the schema that the entities describe', async () => {
    const source = await connect(casino.env.DATABASE_URL, SCHEMA, 2);
    const { upQueries } = await source.driver.createSchemaBuilder().log();
    await source.destroy();

    expect(upQueries.map(({ query }) => query)).toEqual([]);
  });
});
