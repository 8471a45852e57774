import { readFileSync } from 'node:fs';
import { RollupsService } from '../../src/reports/rollups/rollups.service';
import { Settings } from '../../src/infra/config/settings';
import { startServer } from '../../src/server/server';
import { eventually, Operator } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { fixture, restoreFixture } from '../support/dumps';
import { query } from '../support/postgres';
import { SECRET, ventuno } from '../support/program';
import { useSite } from './support';

const facts = JSON.parse(readFileSync(fixture('1.1.0', 'facts.json'), 'utf8'));
const SILENT = { info() {}, warn() {}, error() {} };
const NEW_SECRET = 'new'.padEnd(40, '!');

describeWithPostgresTools('kept sums', () => {
  const site = useSite();

  async function databaseOfRelease() {
    const env = await site.database();
    restoreFixture('1.1.0', env.DATABASE_URL);
    return { env, sql: (text) => query(env.DATABASE_URL, text) };
  }

  /** Runs `work` beside a server whose sweep moves only when `work` tells it to. */
  async function serving(env, work) {
    const settings = new Settings({ ...env, PORT: '0' });
    const server = await startServer(settings, SILENT);
    const sweep = Object.assign(server.app.get(RollupsService), { freshSeconds: 10 ** 9 });
    const operator = new Operator(settings.publicUrl, facts.operatorKey);
    const books = () => operator.read('/audit/reports/reconciliation');
    return work({ sweep, operator, books }).finally(() => server.stop());
  }

  it('from 1.1.0 are dropped by the upgrade, but for those that raised the alarm', async () => {
    const { env, sql } = await databaseOfRelease();
    await sql(`UPDATE ledger_sums SET amount = amount + 1;
               UPDATE stretches SET finding = 'sums_unlike_rows' WHERE starts_at = (SELECT min(starts_at) FROM stretches)`);
    expect((await sql('TABLE stretches')).length).toBeGreaterThan(1);

    await serving(env, async ({ operator, books }) => {
      expect(await books()).toMatchObject({
        real: facts.books.real,
        sweep: { stretches: 0, sumsUnlikeRows: 1 },
      });
      expect((await operator.read('/audit/status')).alarms).toHaveLength(1);
    });
  });

  it.each([
    ['are moved to a new secret, unless they were edited', [], true],
    ['are dropped after a leak, since a thief could have signed them', ['--leaked'], false],
  ])(
    '%s',
    async (_, flags, areKept) => {
      const { env, sql } = await databaseOfRelease();
      const made = await serving(env, async ({ sweep, books }) => {
        const { operator } = await books();
        sweep.entriesPerRollup = 10;
        await eventually(async () => {
          await sql(`UPDATE heartbeat SET resumed_at = 'epoch'`);
          await sweep.sumNext(operator);
          return (await books()).sweep.stretches > 1;
        });
      }).then(() => sql('TABLE stretches'));
      await sql(`UPDATE ledger_sums SET amount = amount + 1
                 WHERE starts_at = (SELECT min(starts_at) FROM stretches)`);
      const rotated = { ...env, VENTUNO_SECRET: NEW_SECRET };
      const { stderr } = await ventuno(['secret', 'rotate', ...flags], {
        ...rotated,
        VENTUNO_PREVIOUS_SECRET: SECRET,
      });

      expect(stderr).toContain('stretches');
      expect(await serving(rotated, ({ books }) => books())).toMatchObject({
        real: facts.books.real,
        sweep: areKept ? { stretches: made.length - 1, sumsUnlikeRows: 1 } : { stretches: 0 },
      });
    },
    120_000,
  );
});
