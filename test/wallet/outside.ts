import { startWallet } from '../../examples/wallet/server';
import { byHost } from '../../src/operators/auth/caller';
import { ConnectionsService } from '../../src/wallet/external/connections.service';
import { newSecret } from '../../src/infra/http/signing';
import { eventually } from '../support/client';
import { breachesOfAnswer, breachesOfRequest } from './contract';

export const OPENING = 10_000;

const opened = [];
const breaches = [];

afterEach(() => expect(breaches.splice(0)).toEqual([]));
afterAll(() => Promise.all(opened.splice(0).map((wallet) => wallet.close())));

const matches = (wanted, call) => Object.entries(wanted).every(([key, is]) => call[key] === is);

export async function openWallet({ faultFor = undefined, isWatched = true, ...options } = {}) {
  const secret = newSecret();
  const requests = [];
  const answers = [];
  const rules = new Set();
  const wallet = await startWallet({
    secrets: [secret],
    balance: OPENING,
    ...options,
    faultFor(call, request) {
      requests.push({ call, ...request });
      breaches.push(...breachesOfRequest(request));
      const rule = [...rules].find(({ wanted }) => matches(wanted, call));
      if (rule?.once) rules.delete(rule);
      return rule ? rule.act(call) : faultFor?.(call);
    },
    onAnswer(call, answer) {
      answers.push({ call, ...answer });
      if (isWatched) breaches.push(...breachesOfAnswer(`/${call.type}`, answer));
    },
  });
  opened.push(wallet);

  const add = (rule) => {
    rules.add(rule);
    return () => rules.delete(rule);
  };
  return Object.assign(wallet, {
    secret,
    answers,
    requests: (wanted) => requests.filter(({ call }) => matches(wanted, call)),
    calls: (wanted) => wallet.requests(wanted).map(({ call }) => call),
    balanceOf: ({ playerId }) => wallet.accounts.balanceOf({ playerId, currency: 'EUR' }),

    /** `'debit 100'` for each call about the player's money, in order of arrival. */
    story: ({ playerId }) =>
      wallet
        .calls({ playerId })
        .flatMap(({ type, amount }) => (type === 'balance' ? [] : `${type} ${amount}`)),

    /** The answer to such a call, once one has taken effect. */
    answered: (wanted) => eventually(() => answers.find(({ call }) => matches(wanted, call))),

    failOnce: (wanted, kind, effect = 'never') =>
      add({ wanted, once: true, act: () => ({ kind, effect }) }),

    /** Until the function that it gives is called. */
    fail: (wanted, kind = 'error') => add({ wanted, act: () => ({ kind, effect: 'never' }) }),

    /** Keeps such calls waiting, before they take effect, until `release`. */
    hold(wanted) {
      const waiting = [];
      const remove = add({ wanted, act: () => new Promise((resolve) => waiting.push(resolve)) });
      return {
        reached: (count = 1) => eventually(() => waiting.length >= count),
        release() {
          remove();
          for (const resolve of waiting) resolve(undefined);
        },
      };
    },
  });
}

export const connect = (casino, { name }, { url, secret }, options = {}) =>
  casino.app.get(ConnectionsService).connect(byHost(name), url, { secret, ...options });

/** A new operator with a wallet of its own and a solo table. */
export async function openHouse(casino, walletOptions = {}) {
  const [operator, wallet] = [await casino.newOperator(), await openWallet(walletOptions)];
  await connect(casino, operator, wallet);
  const table = await operator.createTable();
  return {
    operator,
    wallet,
    table,
    /** A new player, whose first round deals `cards`. */
    seat: (cards, at = table, options = {}) =>
      casino.seatFor(at, cards, { balance: 0, ...options }, operator),
    /** Makes the wallet's answers about this player a minute older. */
    ageCalls: ({ playerId }) =>
      casino.sql(
        `UPDATE wallet_calls SET created_at = (created_at AT TIME ZONE 'UTC' - interval '1 minute') AT TIME ZONE 'UTC' WHERE player_id = $1`,
        [playerId],
      ),
    /** Resolves once nothing is owed to this wallet or undecided. `meanwhile` runs before each look. */
    async quiet(meanwhile = undefined) {
      let pending;
      await eventually(async () => {
        await meanwhile?.();
        pending = await casino.sql(
          `SELECT type, attempts, last_error, (due_at - now())::text AS due_in FROM wallet_calls
           WHERE operator_id = $1 AND status = 'pending' LIMIT 10`,
          [operator.name],
        );
        return pending.length === 0;
      }, 60).catch((cause) => {
        throw new Error(`${cause.message}\nlast seen pending: ${JSON.stringify(pending)}`, {
          cause,
        });
      });
    },
  };
}

/** One house for the tests of a file. Its fields are there once they run. */
export function useHouse(casino, walletOptions = {}) {
  const house = {};
  beforeAll(async () => Object.assign(house, await openHouse(casino, walletOptions)));
  return house;
}

/** Six-deck deals: 20 against 19, 19 against 20, and 11 that draws to 21 against 20. */
export const WINS = 'T 9 T T';
export const LOSES = 'T T 9 T';
export const DOUBLES = '5 T 6 T T';
