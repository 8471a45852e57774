import { leafHashOf } from '../../src/evidence/leaf';
import { Frontier } from '../../src/evidence/tree';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { ADVISORY_LOCKS } from '../../src/infra/db/advisory-locks';
import { SealerService } from '../../src/log/sealer/sealer.service';
import { SignerService } from '../../src/log/signer.service';
import { byHost } from '../../src/operators/auth/caller';
import { SubmissionsService } from '../../src/witnesses/submissions.service';
import { WitnessesService } from '../../src/witnesses/witnesses.service';
import { Auditor, linesIn, ndjson } from '../support/auditor';
import { eventually, lastOption, ok } from '../support/client';
import { query } from '../support/postgres';
import { startWitness } from './witness';

/** Gives the function that opens a casino of its own for one test. */
export function useHosts(casino) {
  const undo = [];
  afterEach(async () => {
    jest.restoreAllMocks();
    for (const step of undo.splice(0).reverse()) await step();
  });

  return async function openHost(terms) {
    const operator = await casino.newOperator();
    const auditor = await Auditor.of(operator.auditor);
    undo.push(() => auditor.remove());
    const table = await operator.createTable(terms);
    const mine = `operator_id = '${operator.name}'`;
    const sealer = casino.app.get(SealerService);

    return {
      operator,
      auditor,
      table,
      mine,
      afterwards: (step) => undo.push(step),
      seat: (cards, at = table, options = {}) =>
        cards ? casino.seatFor(at, cards, options, operator) : operator.seat(at, options),

      /** Nothing is sealed while `work` runs. */
      async unsealed(work) {
        await auditor.fetch();
        const paused = jest.spyOn(sealer, 'seal').mockResolvedValue([]);
        await casino.sql('SELECT pg_advisory_xact_lock($1, hashtext($2))', [
          ADVISORY_LOCKS.sealing,
          operator.name,
        ]);
        return work().finally(() => paused.mockRestore());
      },

      /** Takes the last round of a player out of every table, with its money. */
      drop: ({ id }) =>
        casino.tamper(`
          UPDATE wallets w SET balance = balance - e.amount, entries = entries - e.count
          FROM (SELECT wallet_key, sum(amount) AS amount, count(*) FROM ledger WHERE round_id = '${id}' GROUP BY 1) e WHERE w.key = e.wallet_key;
          DELETE FROM rounds WHERE id = '${id}';
          ${['ledger', 'player_rounds', 'seal_queue'].map((name) => `DELETE FROM ${name} WHERE round_id = '${id}'`).join(';')}`),

      /** Gives the function that puts all the operator's rows back as they are now. */
      async backUp() {
        await auditor.fetch();
        const tables = await casino.sql(
          "SELECT relname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE attname = 'operator_id' AND relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname NOT IN ('witnesses', 'cosignatures')",
        );
        const schema = `"backup ${operator.name}"`;
        const each = (make) => tables.map(({ relname }) => make(relname)).join(';');
        await query(
          casino.env.DATABASE_URL,
          `CREATE SCHEMA ${schema}; ${each((name) => `CREATE TABLE ${schema}.${name} AS SELECT * FROM ${name} WHERE ${mine}`)}`,
        );
        return async () => {
          await auditor.fetch();
          await casino.tamper(
            each(
              (name) =>
                `DELETE FROM ${name} WHERE ${mine}; INSERT INTO ${name} OVERRIDING SYSTEM VALUE TABLE ${schema}.${name}`,
            ),
          );
          sealer.signedSizes.clear();
        };
      },

      /** An export with other lines, signed afresh. */
      resigned(text, change) {
        const [header, ...lines] = linesIn(text);
        const field = header.checkpoint.note.includes('/books\n') ? 'entry' : 'record';
        const leaves = lines.map((line) => line[field]);
        const changed = change(leaves) ?? leaves;
        const tree = Frontier.empty(nodeHashes);
        for (const leaf of changed) tree.append(leafHashOf(nodeHashes, leaf));
        const log = { operatorId: operator.name, name: field === 'entry' ? 'books' : 'rounds' };
        const checkpoint = casino.app
          .get(SignerService)
          .sign(log, { size: tree.size, root: tree.root() });
        return ndjson([
          { ...header, checkpoint, count: tree.size },
          ...changed.map((leaf, index) => ({ index, [field]: leaf })),
        ]);
      },

      async addWitness(name = 'witness.example/w1') {
        const witness = await startWitness(name, auditor.key);
        undo.push(
          witness.close,
          () => casino.sql(`DELETE FROM cosignatures WHERE ${mine}`),
          () => casino.sql(`DELETE FROM witnesses WHERE ${mine}`),
        );
        await casino.app.get(WitnessesService).add(byHost(operator.name), witness.key, witness.url);
        return witness;
      },

      /** Has the checkpoints submitted now, and gives what came of it. */
      async submit() {
        const submissions = casino.app.get(SubmissionsService);
        await eventually(() => submissions.underWay.size === 0);
        const submitAll = jest.spyOn(submissions, 'submitAll');
        submitAll.mockClear();
        await casino.sql(`UPDATE witnesses SET due_at = now() WHERE ${mine}`);
        await (
          await eventually(() => submitAll.mock.results[0])
        ).value;
        return casino.app.get(WitnessesService).list(operator.name);
      },
    };
  };
}

/** Every reply of a round that is played to its end by standing. */
export async function repliesOf(player, bet = 100) {
  const replies = [ok(await player.bet(bet))];
  for (let round; (round = replies.at(-1)).turn;)
    replies.push(ok(await player.act(round, lastOption(round.turn))));
  return replies;
}

/** A six-deck deal of 20 against 19. */
export const WINS = 'T 9 T T';
