import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { startWallet } from '../../examples/wallet/server';
import { Auditor } from '../support/auditor';
import { eventually, Operator } from '../support/client';
import { scratchFolder } from '../support/database';
import { fixture } from '../support/dumps';
import { spawnServer } from '../support/program';
import { startWitness } from '../trust/witness';

const file = (name) => fixture('data-folder-1.1.0', name);
const facts = JSON.parse(readFileSync(file('facts.json'), 'utf8'));

// The folder names the ports of its wallet and its witness, so both listen there before the server starts.
describe('a data folder of 1.1.0, with an operator’s wallet and a witness', () => {
  const [folder, calls] = [scratchFolder(), []];
  let wallet, witness, server, operator;

  beforeAll(async () => {
    const { secret, port } = facts.wallet;
    wallet = await startWallet({ secrets: [secret], port, onAnswer: (call) => calls.push(call) });
    witness = await startWitness('witness.example/w1', facts.verifierKey, facts.witness);
    for (const [origin, size, root] of facts.witness.heads)
      witness.heads.set(origin, { size, root: Buffer.from(root, 'base64') });
    const input = brotliDecompressSync(readFileSync(file('data.tar.br')));
    execFileSync('tar', ['-x', '--no-same-owner', '-C', folder], { input });
    server = await spawnServer({ VENTUNO_DATA_DIR: folder });
    operator = new Operator(server.url, facts.operatorKey);
  });

  afterAll(async () => {
    await server?.stop();
    await Promise.all([wallet.close(), witness.close()]);
    rmSync(folder, { recursive: true });
  });

  it('gives the same records, each of which replays', async () => {
    for (const record of facts.records) {
      expect((await operator.read(`/audit/rounds/${record.id}`)).record).toEqual(record);
      expect(await operator.replay(record.id)).toMatchObject({ verified: true, sealed: true });
    }
  });

  it('reports the same revenue, from the wager lines that the upgrade made', async () => {
    const allCash = (row) => ({
      ...row,
      bonusStaked: 0,
      freeChipPayouts: 0,
      cashRevenue: row.grossGamingRevenue,
    });
    expect((await operator.read('/audit/reports/revenue')).real.totals).toEqual(
      facts.revenue.map(allCash),
    );
    expect((await operator.read('/audit/reports/players')).real).toEqual(
      facts.revenueByPlayer.map(allCash),
    );
  });

  it('sends the credit that was owed, exactly as 1.1.0 sent it', async () => {
    await operator.post(`/wallet-calls/${facts.owedCredit.transactionId}/retry`);
    expect(await eventually(() => calls.find(({ type }) => type === 'credit'))).toEqual(
      facts.owedCredit,
    );
  });

  it('finishes its open round, and credits the wallet under the session’s reference', async () => {
    const player = await operator.seat({ id: 'sides' }, { playerId: 'ada', balance: 0 });
    // A deadline that has lapsed by now is renewed as after any outage.
    const open = await eventually(async () => {
      const round = await player.read(`/rounds/${facts.openRoundId}`);
      return Date.parse(round.turn.deadline) > Date.now() && round;
    });
    const { paid } = await player.finish(open);

    expect(await eventually(() => calls.find(({ roundId }) => roundId === open.id))).toMatchObject({
      type: 'credit',
      amount: paid,
      reference: 'the casino’s token',
    });
  });

  it('is cosigned by the same witness, and passes an audit that goes on from the auditor’s folder', async () => {
    const auditor = await Auditor.of(operator);
    cpSync(file('audit-state'), auditor.state, { recursive: true });
    const result = await auditor.audit('--witness', witness.key).finally(() => auditor.remove());

    expect(result).toMatchObject({ status: 0, discrepancies: [], rounds: 2 });
    expect(new Set(witness.statuses)).toEqual(new Set([200]));
  });
});
