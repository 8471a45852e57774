import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatFor, formatOf, FORMATS, withRules } from '../../src/evidence/formats';
import { checkPlay, checkRecord } from '../../src/evidence/replay/checks';
import { sixDeck } from '../../src/game/engine/games';
import { contradictionsIn, malformedRules, RULE_DOMAINS } from '../../src/game/engine/rule-checks';
import { SIDE_BET_KINDS } from '../../src/game/engine/side-bets';
import { clientSeedsOf } from '../../src/game/fairness/seeds';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { handHistoryOf } from '../../src/verifier/output/hand-history';
import { sampleRecord } from './sample-log';
import { verifyBytes } from './verify-bytes';

const released = readFileSync(join(__dirname, '../fixtures/1.0.0/export.ndjson'), 'utf8');
const record = sampleRecord(0);
const first = formatOf(1);
const LATER = 99;

const check = (changes) => checkRecord(nodeHashes, { ...record, ...changes });
const checkAsPlayer = (rules) =>
  checkPlay(nodeHashes, { ...record, rules, clientSeeds: clientSeedsOf(record.players) });
const fieldsOf = ({ discrepancies }) => discrepancies.map(({ field }) => field);

const burning = { ...record.rules, burnedCards: 0 };

it('keeps the rules of format 1 as they were released', () => {
  expect(first.faultsIn({}).map(({ message }) => message)).toEqual([
    'decks must be a whole number from 1 to 8',
    'holeCard must be one of none, peek',
    'dealerHitsSoft17 must be true or false',
    'blackjackPays must be odds such as 3:2, each side from 1 to 100',
    'spadeBlackjackPays must be none, or odds such as 3:2, each side from 1 to 100',
    'doubleMin must be a whole number from 2 to 20',
    'doubleMax must be a whole number from 2 to 20',
    'doubleAfterSplit must be true or false',
    'splitBy must be one of rank, value',
    'maxHands must be a whole number from 1 to 4',
    'splitAces must be one of play, one_card, resplit',
    'surrender must be true or false',
    'insurance must be true or false',
    'evenMoney must be true or false',
  ]);
});

it('has a format for every rule of the engine', () => {
  const sideBets = SIDE_BET_KINDS.map((kind) => ({ kind }));
  expect(formatFor({ ...RULE_DOMAINS, sideBets })).toBeDefined();
  expect(formatFor({ ...RULE_DOMAINS, sideBets: [{ kind: 'later' }] })).toBeUndefined();
});

describe('a format that this version does not know', () => {
  const plainly = `this version of Ventuno does not know format ${LATER}`;

  it('passes no check, and each says why', () => {
    const { verified, checks } = check({ format: LATER });

    expect(verified).toBe(false);
    expect(checks).toMatchObject(
      Array(4).fill({ ok: false, detail: expect.stringContaining(plainly) }),
    );
    expect(handHistoryOf({ ...record, format: LATER })).toEqual([
      `This round cannot be shown: ${plainly}.`,
    ]);
  });

  it('is named by the verifier', async () => {
    const { verified, findings } = await verifyBytes(
      released.replace(/"format": ?1/, `"format":${LATER}`),
    );

    expect(verified).toBe(false);
    expect(findings[0]).toMatchObject({
      field: 'format',
      message: expect.stringContaining(plainly),
    });
  });

  it.each([undefined, null, '1', 1.5, [1]])('is not taken for format 1 when it is %j', (format) => {
    expect(fieldsOf(check({ format }))).toEqual(['format']);
  });

  it("fails a player's view by the name of the rule", () => {
    expect(fieldsOf(checkAsPlayer(burning))).toEqual(['rules.burnedCards']);
  });
});

describe('once the engine has another rule, and a later format has it', () => {
  beforeAll(() => {
    RULE_DOMAINS.burnedCards = { holds: Number.isInteger, expected: 'a whole number' };
    FORMATS.push({
      ...first,
      number: LATER,
      ...withRules(RULE_DOMAINS, contradictionsIn),
      shoeOf(hashes, seeds, rules) {
        const shoe = first.shoeOf(hashes, seeds, rules);
        for (let burned = 0; burned < rules.burnedCards; burned++) shoe();
        return shoe;
      },
    });
  });

  afterAll(() => {
    delete RULE_DOMAINS.burnedCards;
    FORMATS.pop();
  });

  it('the export of 1.0.0 still verifies, though its rules lack it', async () => {
    expect(malformedRules(sixDeck)).toMatchObject([{ field: 'burnedCards' }]);
    expect(await verifyBytes(released)).toMatchObject({ verified: true, findings: [] });
  });

  it('only a game with the rule gets the later format', () => {
    expect([formatFor(sixDeck).number, formatFor(burning).number]).toEqual([1, LATER]);
  });

  it('a record of format 1 that carries the rule fails', () => {
    expect(fieldsOf(check({ rules: burning }))).toEqual(['rules.burnedCards']);
  });

  it('a record of the later format is held to its rules and its shuffle', () => {
    const later = (rules) => check({ format: LATER, rules });

    expect(later(burning).verified).toBe(true);
    expect(fieldsOf(later(record.rules))).toEqual(['rules.burnedCards']);
    expect(fieldsOf(later({ ...burning, burnedCards: 1 }))).toContain('events[3].card');
  });

  it("a player's view is checked by the format that its rules call for", () => {
    expect(checkAsPlayer(record.rules).verified).toBe(true);
    expect(checkAsPlayer(burning).verified).toBe(true);
    expect(fieldsOf(checkAsPlayer({ ...burning, burnedCards: 1 }))).toContain('events[3].card');
  });
});
