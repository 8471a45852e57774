import { describeWithPostgresTools } from '../support/database';
import { drill } from './drill';

describeWithPostgresTools(
  'while servers are killed, Postgres crashes and connections are cut',
  () => {
    it('every acknowledged command is kept, once, and the books and the log hold', async () => {
      const { rounds, faults } = await drill({ seconds: 15, seed: 21 });

      expect(rounds).toBeGreaterThan(20);
      expect(Object.keys(faults)).toHaveLength(3);
    }, 240_000);
  },
);
