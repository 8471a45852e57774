import { PrunerService } from '../../src/log/sealer/pruner.service';
import { Auditor } from '../support/auditor';
import { useCasino } from '../support/casino';
import { describeOnPostgres } from '../support/database';

describeOnPostgres('the pruner', () => {
  const casino = useCasino();
  const ownRows = ({ name }, table) =>
    casino.sql(`SELECT size FROM ${table} WHERE operator_id = $1 ORDER BY size`, [name]);

  it('drops checkpoints after a day, but for the latest and one that was cosigned, and still proves all', async () => {
    const operator = await casino.newOperator();
    const player = await operator.seat(await operator.createTable());
    const kept = [];
    while (kept.length < 4) kept.push(await player.play().then(() => operator.sealed()));
    const sizes = async () => (await ownRows(operator, 'checkpoints')).map(({ size }) => size);
    await casino.sql(
      `INSERT INTO cosignatures (operator_id, key, log, size) VALUES ($1, 'k', 'rounds', 2)`,
      [operator.name],
    );
    await casino.app.get(PrunerService).prune();
    expect(await sizes()).toEqual([1, 2, 3, 4]);

    await casino.sql(
      `INSERT INTO checkpoints (operator_id, size, root_hash, note, signed_at)
       SELECT $1, 99, root_hash, note, signed_at FROM checkpoints WHERE operator_id = $1 AND size = 4`,
      [operator.name],
    );
    for (const table of ['checkpoints', 'book_checkpoints'])
      await casino.tamper(
        `UPDATE ${table} SET signed_at = '2020-01-01' WHERE operator_id = '${operator.name}'`,
      );
    await casino.app.get(PrunerService).prune();
    expect(await sizes()).toEqual([1, 2, 3, 4, 99]);

    await casino.tamper(
      `DELETE FROM checkpoints WHERE operator_id = '${operator.name}' AND size = 99`,
    );
    await casino.app.get(PrunerService).prune();
    expect(await sizes()).toEqual([2, 4]);
    expect(await ownRows(operator, 'book_checkpoints')).toHaveLength(1);
    await expect(
      casino.sql('DELETE FROM checkpoints WHERE operator_id = $1 AND size = 4', [operator.name]),
    ).rejects.toThrow('the latest checkpoint stays');

    const auditor = await Auditor.of(operator);
    const files = { ...(await auditor.fetch({ sinceSize: 1 })), since: JSON.stringify(kept[0]) };
    expect(await auditor.verify(files).finally(() => auditor.remove())).toMatchObject({
      status: 0,
      rounds: 4,
    });
  });
});
