import { describeWithPostgresTools, isOnCitus } from '../support/database';
import { drill } from './drill';

describeWithPostgresTools(
  'while servers die or vanish, Postgres crashes, freezes or turns read-only, and connections fail',
  () => {
    it('every acknowledged command is kept, once, and the books and the log hold', async () => {
      const { rounds, faults } = await drill({ seconds: 15, seed: 21 });

      expect(rounds).toBeGreaterThan(20);
      expect(Object.keys(faults)).toHaveLength(isOnCitus ? 9 : 7);
    }, 240_000);
  },
);
