import { Auditor } from '../support/auditor';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';
import { describeWithPostgresTools, isOnCitus } from '../support/database';
import { restoreFixture } from '../support/dumps';
import { query } from '../support/postgres';

const reason = 'A test';
const [SOON, LATER] = ['2100-01-01T00:00:00.000Z', '2200-01-01T00:00:00.000Z'];

/** Rows as both releases wrote them. */
const STORED = `
  INSERT INTO players (operator_id, id, blocked, blocked_until) VALUES
    ('acme', 'for-good', true, NULL), ('acme', 'dated', true, '${SOON}'), ('acme', 'over', true, '2020-01-01'),
    ('acme', 'Jose\u0301', false, NULL), ('acme', 'twin', false, NULL), ('acme', 'twin ', false, NULL);
  INSERT INTO wallets (operator_id, player_id, currency) VALUES ('acme', 'funded\u200b', 'EUR')`;

const EXCLUDED_TOO = `
  UPDATE players SET blocked = true, blocked_until = '${SOON}' WHERE id = 'di';
  INSERT INTO players (operator_id, id, blocked, blocked_until, excluded, excluded_until)
  VALUES ('acme', 'both', true, '${LATER}', true, '${SOON}');
  INSERT INTO exclusions VALUES ('acme', gen_random_uuid(), 'both', 'time_out', 'Asked for', now(), '${SOON}')`;

const changeOf = (at, why, before, after) => `
  INSERT INTO changes (id, operator_id, at, subject, subject_id, action, reason, before, after)
  VALUES (gen_random_uuid(), 'acme', '${at}', 'player', 'for-good', 'changed', '${why}',
          '{"blocked":${before},"blockedUntil":null}', '{"blocked":${after},"blockedUntil":null}')`;

describe.each(['1.0.0', '1.1.0'])('after an upgrade from %s', (version) => {
  (isOnCitus ? describe.skip : describeWithPostgresTools)('the stored players', () => {
    const casino = useCasino({}, async (url) => {
      restoreFixture(version, url);
      await query(url, STORED);
      await query(url, changeOf('2026-01-01', 'Fraud check', false, true));
      await query(url, changeOf('2026-01-02', 'A new limit', true, true));
      if (version === '1.1.0') await query(url, EXCLUDED_TOO);
    });
    const exclusionsOf = (id) => casino.operator.all(`/players/${id}/exclusions`);
    const exclude = (id) => casino.operator.exclude(id);
    let table;
    const bet = async (playerId) =>
      verdict(await (await casino.operator.seat(table, { playerId })).bet());

    beforeAll(async () => {
      table = await casino.operator.createTable();
    });

    it('have an operator’s exclusion for each block in force, with its end and reason', async () => {
      const shared = { kind: 'operator', inForce: true };
      expect(await exclusionsOf('for-good')).toMatchObject([
        { ...shared, until: null, reason: 'Fraud check' },
      ]);
      expect(await exclusionsOf('dated')).toMatchObject([{ ...shared, until: SOON }]);
      expect(await exclusionsOf('over')).toEqual([]);
      expect([await bet('for-good'), await bet('dated'), await bet('over')]).toEqual([
        '403 player_blocked',
        '403 player_blocked',
        '201',
      ]);
    });

    if (version === '1.1.0')
      it('stay excluded until the later of a block’s end and an exclusion’s', async () => {
        expect(await casino.operator.all('/players', { excluded: true })).toEqual(
          expect.arrayContaining([
            expect.objectContaining({ playerId: 'di', excludedUntil: null }),
            expect.objectContaining({ playerId: 'both', excludedUntil: LATER }),
          ]),
        );
      });

    it('have those exclusions in the changes and the books, in the shape of a new one', async () => {
      const { operator } = casino;
      ok(await exclude('newcomer'));
      const auditor = await Auditor.of(operator);
      const entries = await auditor.entries('change');
      const entryOf = (id) =>
        entries.find(({ subjectId, action }) => subjectId === id && action === 'excluded');
      const [old, fresh] = [entryOf('dated'), entryOf('newcomer')];
      const [exclusion] = await exclusionsOf('dated');

      expect(Object.keys(old)).toEqual(Object.keys(fresh));
      expect(old).toMatchObject({ subject: 'player', keyId: null, before: null });
      expect(old.after).toEqual(exclusion);
      expect(await operator.all('/audit/changes', { subjectId: 'dated' })).toMatchObject([
        { id: old.id, at: old.at, action: 'excluded', after: exclusion },
      ]);
      ok(await operator.post(`/players/dated/exclusions/${exclusion.id}/lift`, { reason }));
      expect(await bet('dated')).toBe('201');
      // This file adds two changes behind the back of 1.1.0's books, and the audit must notice them.
      const unsealed = version === '1.1.0' ? ['2026-01-02', '2026-01-01'] : [];
      expect(await auditor.audit().finally(() => auditor.remove())).toMatchObject({
        status: unsealed.length > 0 ? 3 : 0,
        unchecked: unsealed.map((day) => ({ message: expect.stringContaining(day) })),
        discrepancies: [],
      });
    });

    it('keep an odd id, and its clean look-alike is refused unless that is stored too', async () => {
      for (const [stored, clean, spelt] of [
        ['Jose\u0301', 'José', 'Jose\\u0301'],
        ['funded\u200b', 'funded', 'funded\\u200b'],
      ]) {
        expect((await exclude(clean)).body.detail).toContain(`"${spelt}"`);
        expect(verdict(await casino.operator.deposit(clean, 100))).toBe('400 invalid_request');
        expect(await bet(stored)).toBe('201');
        ok(await exclude(stored));
        expect(await bet(stored)).toBe('403 player_blocked');
      }
      expect([await bet('twin'), await bet('twin ')]).toEqual(['201', '201']);
    });
  });
});
