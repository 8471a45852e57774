import type { OpenAPIObject } from '@nestjs/swagger';
import { PLAY_MONEY } from '../infra/common';
import type { RoundView } from '../rounds';
import { type DocumentedOperation, operationsOf } from './openapi-operations';

const at = '2027-01-15T20:30:00.000Z';
const reason = 'Requested by support, case 4711';

const ROUND: RoundView = {
  id: '019b5473-6a10-7c3e-9d52-3f1a8be07c44',
  tableId: 'roma-1',
  gameId: 'six-deck',
  currency: 'EUR',
  status: 'playing',
  startedAt: at,
  endedAt: null,
  dealer: { cards: ['KS'], total: 10, soft: false, hasHiddenCard: false },
  seats: [
    {
      seat: 1,
      mine: true,
      bet: 500,
      insurance: null,
      sideBets: [],
      hands: [
        { cards: ['AS', '4D'], total: 15, soft: true, stake: 500, outcome: null, payout: null },
      ],
    },
  ],
  turn: {
    step: 0,
    seat: 1,
    hand: 0,
    deadline: '2027-01-16T20:30:00.000Z',
    options: [
      { action: 'hit', cost: 0 },
      { action: 'stand', cost: 0 },
      { action: 'double', cost: 500 },
    ],
  },
  bettingClosesAt: null,
  events: [
    { seq: 0, type: 'bet_placed', at, seat: 1, amount: 500 },
    { seq: 1, type: 'card_dealt', at, position: 0, card: 'AS', seat: 1, hand: 0 },
    { seq: 2, type: 'card_dealt', at, position: 1, card: 'KS' },
    { seq: 3, type: 'card_dealt', at, position: 2, card: '4D', seat: 1, hand: 0 },
  ],
  fairness: {
    serverSeedHash: '66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925',
    clientSeeds: ['5f1c0e9a7b3d4e62'],
    seatSeeds: [{ seat: 1, clientSeed: '5f1c0e9a7b3d4e62' }],
    serverSeed: null,
    nextServerSeedHash: '72cd6e8422c407fb6d098690f1130b7ded7ec2f7f5e1d30bd9d521f015363793',
  },
  staked: 500,
  paid: 0,
  balance: 9500,
  balanceVersion: 1_800_045_000_012,
  owed: 0,
};

/** For these schemas, the fields' own examples would add up to a refused request or an impossible round. */
const EXAMPLES = {
  NewGame: { id: 'six-to-five', basedOn: 'six-deck', rules: { blackjackPays: '6:5' } },
  NewTable: { id: 'roma-1', gameId: 'six-deck', currency: 'EUR', minBet: 100, maxBet: 50_000 },
  GameSetup: { basedOn: 'six-deck', rules: { blackjackPays: '6:5' } },
  TableSetup: { gameId: 'six-deck', currency: 'EUR', minBet: 100, maxBet: 50_000 },
  TableChange: { maxBet: 100_000, reason: 'Higher limits for the weekend' },
  Theme: {
    name: 'Aurora Casino',
    colours: { background: '#0d1026', accent: '#5fe3d0', felt: '#27306e' },
    responsibleGamblingUrl: 'https://casino.example/safer-play',
  },
  OperatorChange: { status: 'open', reason: 'Maintenance is over' },
  NewTransfer: { amount: 10_000 },
  ProtectionChange: {
    limits: [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 50_000 }],
    timeZone: 'Europe/Rome',
    reason,
  },
  NewSession: { playerId: 'p-17', tableId: 'six-deck', locale: 'it' },
  SeatRequest: { tableId: 'six-deck' },
  NewRound: { bets: [{ seat: 1, amount: 500 }], clientSeed: 'NEW-RANDOM-VALUE' },
  NewAction: { action: 'stand', step: 0 },
  NewKey: { name: 'Cashier, production', scopes: ['read', 'money'] },
  Revocation: { reason: 'It was posted in a chat' },
  NewCurrency: { code: 'USDT', decimals: 6 },
  NewExclusion: { kind: 'operator', reason: 'A payment is being looked into' },
  NewGrants: {
    playerIds: ['p-17'],
    currency: PLAY_MONEY,
    amount: 500,
    count: 5,
    expiresAt: '2099-01-01T00:00:00.000Z',
    campaign: 'Welcome',
    reason: 'First visit',
  },
  NewLanguage: { sentences: { yourTurn: 'Du bist dran' } },
  LanguageChange: { sentences: { youWon: 'Du gewinnst {amount}' } },
  ShoeChoice: { cards: ['AS', '6D', 'AH', 'KS'] },
  NewOperator: { id: 'roma-casino' },
  Suspension: { suspended: true, reason: 'The licence is being renewed' },
  NewWalletConnection: { url: 'https://wallet.casino.example/ventuno' },
  NewWitness: {
    url: 'https://witness.example',
    key: 'witness.example/w1+ed512ffa+BKn+q7AbrOPrzddALmMsB+OQxGo9sqzCNB8kcj6LDJj/',
  },
  NewWebhook: {
    url: 'https://casino.example/ventuno/events',
    events: ['round.ended', 'alarm.raised'],
  },
  NewRoundLink: { reason },
  RoundDocumentRequest: { token: 'vl_Zk3v0c9yq1' },
  Reasoned: { reason },
  Retry: { reason },
  BulkRetry: { transactionIds: [ROUND.id], reason },
  Round: ROUND,
};

/** Values that exist on the demo. They replace the usual examples of these parameters. */
const ON_THE_DEMO: Record<string, unknown> = { currency: PLAY_MONEY, fromSize: 1 };

function fitToDemo({ operationId, parameters, requestBody }: DocumentedOperation): void {
  for (const parameter of parameters) {
    const { example, ...schema } = parameter.schema;
    if (example === undefined) continue;
    // Pages send every filter that has an example, and together those would match nothing.
    parameter.schema = parameter.required
      ? { ...schema, example: ON_THE_DEMO[parameter.name] ?? example }
      : { ...schema, 'x-example': example };
  }
  if (operationId === 'withdraw')
    for (const body of Object.values(requestBody?.content ?? {})) body.example = { amount: 2500 };
}

export function addExamples(document: OpenAPIObject): void {
  operationsOf(document).forEach(fitToDemo);
  for (const [name, example] of Object.entries(EXAMPLES)) {
    const schema = document.components?.schemas?.[name];
    // Only a sandbox has every schema.
    if (schema) Object.assign(schema, { example });
  }
}
