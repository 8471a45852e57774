// What `ventuno audit` keeps from run to run, over more time than a live server's test can cover.
import { once } from 'node:events';
import {
  appendFileSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Fingerprints } from '../../src/verifier/audit/fingerprints';
import { AuditedServer } from '../../src/verifier/audit/server';
import { freshState, StateFolder } from '../../src/verifier/audit/state';
import { HourlySums } from '../../src/verifier/audit/sums';
import { VoidAudit } from '../../src/verifier/audit/voids';
import { Findings } from '../../src/verifier/findings';
import { at, entries } from './sample-books';
import { sampleRecord } from './sample-log';

const HOUR = 3600;
let folder;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'ventuno-audit-'))));
afterEach(() => rmSync(folder, { recursive: true }));

describe('the auditor’s sums', () => {
  const round = (second, status, currency = 'EUR') => ({
    id: 'r',
    endedAt: at(second),
    currency,
    status,
    events: [
      { type: 'bet_placed', amount: 100 },
      { type: 'side_bet_placed', kind: 'pair', amount: 10 },
      { type: 'side_bet_settled', kind: 'pair', amount: 70 },
      { type: 'hand_settled', amount: 200 },
    ],
  });

  /** Before a server that reports `revenue` and `books` for every period. */
  function open(saved = freshState('').sums, revenue = {}, books = { balanced: true }) {
    const [findings, asked] = [new Findings(), []];
    const sums = new HourlySums(JSON.parse(JSON.stringify(saved)), findings);
    async function json(path, query) {
      if (path.endsWith('reconciliation')) asked.push(query);
      return path.endsWith('revenue') ? revenue : books;
    }
    const close = (second, balances) =>
      sums.close({ json }, Date.parse(at(0)) + second * 1000, balances);
    const found = () =>
      findings.take().map(({ field, expected, stored }) => [field, expected, stored]);
    return { sums, findings, asked, close, found };
  }

  it('are those of the closed hours, over runs, and of each currency that either side has', async () => {
    const { sums } = open();
    sums.addRound(round(1, 'settled'));
    sums.addRound(round(2, 'void'));
    sums.addRound(round(HOUR, 'settled'));
    sums.addTransfer(entries.transfer(3));
    const play = { totals: [{ currency: 'FUN', rounds: 1 }] };
    const next = open(sums.saved(), { play }, { play: [{ currency: 'FUN', deposits: 5 }] });
    next.sums.addRound(round(4, 'settled'));

    expect(await next.close(HOUR + 60)).toBe(true);
    expect(next.found()).toEqual([
      ['revenue.rounds', 2, 0],
      ['revenue.stakes', 220, 0],
      ['revenue.payouts', 540, 0],
      ['revenue.voids', 1, 0],
      ['revenue.refunds', 270, 0],
      ['revenue.sideBetStakes', 20, 0],
      ['revenue.sideBetPayouts', 140, 0],
      ['revenue.grossGamingRevenue', -320, 0],
      ['revenue.sideBetRevenue', -120, 0],
      ['revenue.mainGameRevenue', -200, 0],
      ['revenue.rounds', 0, 1],
      ['reconciliation.deposits', 1000, 0],
      ['reconciliation.deposits', 0, 5],
      ['reconciliation.balanced', null, null],
    ]);
    expect(next.sums.saved()).toMatchObject({ closedBefore: at(HOUR), hours: [{ rounds: 1 }] });
  });

  it('keep what free chips won apart, also beside an hour that release 1.1.0 saved', async () => {
    const hour = { startsAt: Date.parse(at(0)), currency: 'EUR', grossGamingRevenue: 30 };
    const reported = {
      currency: 'EUR',
      rounds: 1,
      payouts: 100,
      grossGamingRevenue: -70,
      mainGameRevenue: -100,
      cashRevenue: -70,
    };
    const { sums, close, found } = open(
      { closedBefore: null, hours: [hour] },
      { real: { totals: [reported] } },
    );
    const events = [
      { type: 'bet_placed', seat: 1, amount: 100, grantId: 'g' },
      { type: 'hand_settled', seat: 1, hand: 0, outcome: 'win', amount: 100 },
    ];
    sums.addRound({ ...round(1, 'settled'), events });
    await close(HOUR + 60);
    expect(found()).toEqual([
      ['revenue.freeChipPayouts', 100, 0],
      ['revenue.cashRevenue', 30, -70],
    ]);
  });

  it('close an hour a minute after its end, once, and never ahead of the auditor’s clock', async () => {
    const { sums, asked, close } = open({ closedBefore: at(0), hours: [] });
    const closed = [];
    for (const second of [NaN, HOUR + 59, HOUR + 60, HOUR + 61]) closed.push(await close(second));
    expect([closed, asked]).toEqual([
      [false, false, true, false],
      [{ from: at(0), to: at(HOUR), full: 'true' }],
    ]);
    await close(1e10);
    expect(Date.parse(sums.closedBefore)).toBeLessThan(Date.now());
  });

  it('ask for a month or half a million rounds at a time', async () => {
    const hours = [900, 2, 1, 0, 3].map((hour) => ({
      startsAt: Date.parse(at(hour * HOUR)),
      currency: 'EUR',
      rounds: hour < 2 ? 250_000 : 1,
    }));
    const { asked, close } = open({ closedBefore: null, hours });
    await close(1000 * HOUR + 60);
    expect(asked.map(({ to }) => to)).toEqual([2, 746, 1000].map((hour) => at(hour * HOUR)));
  });

  describe('past 2^53', () => {
    const HUGE = 2 ** 52 + 1;
    const tooLarge = {
      balanced: true,
      currenciesTooLarge: ['WEI'],
      real: [{ currency: 'EUR', deposits: 7 }],
    };
    const deposit = (second, amount) => entries.transfer(second, { currency: 'WEI', amount });

    it('stay exact over runs, and leave only that currency unchecked', async () => {
      const { sums } = open();
      for (const second of [1, 2, 3]) sums.addTransfer(deposit(second, HUGE));
      sums.addTransfer(entries.transfer(4));
      expect(sums.saved().hours[0].deposits).toBe(String(3n * BigInt(HUGE)));

      const next = open(sums.saved(), {}, tooLarge);
      await next.close(HOUR + 60);
      expect(next.found()).toEqual([['reconciliation.deposits', 1000, 7]]);
      expect(next.findings.unchecked).toMatchObject([
        { check: 'reports', message: expect.stringContaining('"WEI"') },
      ]);
    });

    it('are not matched by a rounded figure', async () => {
      const { sums, close, found } = open(
        undefined,
        {},
        { balanced: true, real: [{ currency: 'WEI', deposits: 3 * HUGE }] },
      );
      for (const second of [1, 2, 3]) sums.addTransfer(deposit(second, HUGE));
      await close(HOUR + 60);
      expect(found()).toEqual([['reconciliation.deposits', '13510798882111491', 3 * HUGE]]);
    });

    it.each([
      [1, ['revenue.currenciesTooLarge', 'reconciliation.currenciesTooLarge']],
      [2, ['revenue.currenciesTooLarge']],
    ])('must be borne out by the logs, which have %i large balances', async (count, fields) => {
      const left = { balanced: true, currenciesTooLarge: ['WEI'] };
      const { sums, close, found } = open(undefined, left, left);
      sums.addRound(round(1, 'settled', 'WEI'));
      await close(HOUR + 60, Array(count).fill({ currency: 'WEI', balance: HUGE }));
      expect(found().map(([field]) => field)).toEqual(fields);
    });

    it('in stakes excuse both reports', async () => {
      const left = { balanced: true, currenciesTooLarge: ['WEI'] };
      const { sums, close, findings } = open(undefined, left, left);
      const events = [{ type: 'bet_placed', amount: HUGE }];
      for (const second of [1, 2]) sums.addRound({ ...round(second, 'settled', 'WEI'), events });
      await close(HOUR + 60);
      expect(findings.summarize([])).toMatchObject({ verdict: 'incomplete', uncheckedCount: 2 });
    });
  });

  it('fail what is dated in an hour that is closed', () => {
    const { sums, findings } = open({ closedBefore: at(HOUR), hours: [] });
    for (const second of [HOUR - 1, HOUR]) sums.addTransfer(entries.transfer(second));
    expect(findings.take()).toMatchObject([
      { check: 'reports', message: expect.stringContaining(`deposit first is dated ${at(3599)}`) },
    ]);
    expect(sums.saved().hours).toMatchObject([{ deposits: 1000 }]);
  });
});

describe('the fingerprints', () => {
  function run(kept, ...rounds) {
    const prints = new Fingerprints(join(folder, 'prints'), kept);
    for (const [id, serverSeed] of rounds) prints.add({ id, serverSeed });
    return prints;
  }

  it('show a repeat of an earlier run’s, and not of a run that failed', async () => {
    let kept = await run(0, ['a', 'b'], ['c', 'd']).save();
    await run(kept, ['failed', 'run']).save();
    expect(await run(kept, ['failed', 'run']).findRepeats()).toEqual([]);
    appendFileSync(join(folder, 'prints'), 'torn');
    kept = await run(kept, ['e', 'f']).save();
    expect(await run(kept, ['C', 'x'], ['y', 'f']).findRepeats()).toEqual([
      { index: 1, field: 'id' },
      { index: 2, field: 'serverSeed' },
    ]);
    truncateSync(join(folder, 'prints'), kept - 1);
    await expect(run(kept).findRepeats()).rejects.toThrow('cut short');
  });

  it('are found past the first block of the file', async () => {
    const prints = run(0);
    for (let n = 0; n < 33_000; n++) prints.add({ id: `id ${n}`, serverSeed: `seed ${n}` });
    expect(await run(await prints.save(), ['id 32999', 'new']).findRepeats()).toEqual([
      { index: 32_999, field: 'id' },
    ]);
  });
});

it('lets one audit at a time use a folder, whose state no later release wrote', async () => {
  const state = await StateFolder.open(join(folder, 'a', 'b'));
  await expect(StateFolder.open(state.path)).rejects.toThrow('another audit is using it');
  await state.write(await state.read(['old', 'new']), {});
  await state.release();
  expect(await state.read(['new', 'newer'])).toEqual(freshState('new'));

  const file = state.file('state.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"format":1', '"format":2'));
  await expect(state.read(['new'])).rejects.toThrow('from a later release');
  writeFileSync(file, '{');
  await expect(state.read(['new'])).rejects.toThrow('damaged');
});

it('warns of voids that favour the house in this run, or little by little over many', () => {
  function run(saved, records) {
    const [voids, findings] = [new VoidAudit(JSON.parse(JSON.stringify(saved))), new Findings()];
    for (const record of records) voids.add(record);
    voids.judge(findings);
    return {
      ...voids,
      saved: voids.saved(),
      said: findings.warnings.map(({ message }) => message),
    };
  }
  const dealt = Array.from({ length: 20 }, (_, k) => sampleRecord(43 + 66 * k));
  const { priced, saved } = run(freshState('').voids, [sampleRecord(1), ...dealt]);
  const { roundId } = priced.find(({ houseGain }) => houseGain > 0);
  const gain = dealt.find(({ id }) => id === roundId);
  const { keyId } = gain.void;

  const five = run({ ...saved, byKey: [] }, Array(5).fill(gain));
  expect([five.said, five.saved.charts.length]).toEqual([[], 1]);
  const other = { ...gain, void: { reason: '', keyId: null } };
  expect(run(five.saved, Array(5).fill(other)).said).toEqual([]);
  expect(run(five.saved, Array(5).fill(gain)).said).toEqual([
    expect.stringContaining(`key ${keyId} favour the house: its 10 so far`),
  ]);
  const honest = {
    keyId: null,
    currency: 'EUR',
    voids: 999,
    houseGain: 0,
    absolute: 1e9,
    squared: 1e15,
  };
  expect(run({ ...saved, byKey: [honest] }, Array(10).fill(other)).said).toEqual([
    expect.stringContaining('the command line favour the house: its 10 in this run'),
  ]);
});

it('asks a busy server again, and says what else kept it from an answer', async () => {
  const answers = [
    [503, '{}'],
    [200, '{"size":1}'],
    [200, '<html>'],
    [403, '{"detail":"No scope."}'],
    [401, ''],
  ];
  const mock = createServer((_, response) => {
    const [status, body] = answers.shift();
    response.writeHead(status).end(body);
  });
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${mock.address().port}`;
  const ask = () => new AuditedServer(url, 'key').json('/path').catch(({ message }) => message);
  try {
    expect([await ask(), await ask(), await ask(), await ask()]).toEqual([
      { size: 1 },
      `GET ${url}/path: the answer is not a JSON object: is --url right?`,
      `GET ${url}/path: status 403, "No scope."`,
      `GET ${url}/path: status 401, "no reason was given". Check VENTUNO_KEY`,
    ]);
  } finally {
    mock.close().closeAllConnections();
  }
});
