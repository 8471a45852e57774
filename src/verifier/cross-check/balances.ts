import { type EntryOf, type RoundRecord, show, signedAmountOf } from '../../evidence';
import { fault, type Findings, type Where } from '../findings';
import type { EntryLine } from '../input/export-reader';
import { getOrInsert } from '../maps';
import { moneyIn } from '../output/money-text';

export interface Balance {
  playerId: string;
  currency: string;
  /** It includes the stakes of rounds that were still open. */
  balance: number;
}

type Transfer = EntryLine & { entry: EntryOf<'transfer'> };

/** A wallet that has transfers before the next mark, and the rounds that may have ended on either side of them. */
interface Unsettled {
  transfers: Transfer[];
  rounds: { tableId: string; endedAt: number; net: number }[];
}

/** A round that ended this long before a transfer was paid before it. */
const SURELY_BEFORE_MS = 60_000;
const MAX_POSSIBILITIES = 10_000;

/** Works out each built-in balance from transfers and rounds, and compares it with the balance that each transfer states. */
export class Balances {
  private readonly wallets = new Map<string, Balance>();
  private readonly unsettled = new Map<string, Unsettled>();
  private readonly moved = new Set<Balance>();

  constructor(
    private readonly findings: Findings,
    saved: Balance[] = [],
  ) {
    for (const wallet of saved) this.wallets.set(keyOf(wallet), { ...wallet });
  }

  get all(): Balance[] {
    return [...this.wallets.values()];
  }

  /** Add the transfers before a mark first, and then the rounds that the mark covers. */
  addTransfer(transfer: Transfer): void {
    const { entry } = transfer;
    // Transfers from before the upgrade are only added up, since no mark says which rounds came first.
    if (entry.beforeUpgrade) this.getWallet(entry).balance += signedAmountOf(entry);
    else
      getOrInsert(this.unsettled, keyOf(entry), { transfers: [], rounds: [] }).transfers.push(
        transfer,
      );
  }

  addRound({ players, currency, tableId, endedAt }: RoundRecord): void {
    for (const { playerId, staked, paid } of players) {
      const round = { tableId, endedAt: Date.parse(endedAt), net: paid - staked };
      const unsettled = this.unsettled.get(keyOf({ playerId, currency }));
      const firstAt = Date.parse(unsettled?.transfers[0]?.entry.at ?? '');
      if (round.endedAt >= firstAt - SURELY_BEFORE_MS) unsettled?.rounds.push(round);
      else this.getWallet({ playerId, currency }).balance += round.net;
    }
  }

  /** Checks the transfers and balances at a mark. */
  settle(mark: Where): void {
    for (const { transfers, rounds } of this.unsettled.values()) {
      for (const transfer of transfers) this.check(transfer, rounds);
      const wallet = this.getWallet((transfers[0] as Transfer).entry);
      for (const { net } of rounds) wallet.balance += net;
    }
    for (const wallet of this.moved) {
      if (wallet.balance >= 0) continue;
      const message = `${show(wallet.playerId)} has lost or withdrawn ${moneyIn(wallet.currency)(-wallet.balance)} more than the logs ever gave them`;
      this.findings.fail('balances', 'balance', message, mark);
    }
    this.unsettled.clear();
    this.moved.clear();
  }

  private check(transfer: Transfer, rounds: Unsettled['rounds']): void {
    const { entry } = transfer;
    const wallet = this.getWallet(entry);
    wallet.balance += signedAmountOf(entry);
    const earlier = rounds.filter(({ endedAt }) => endedAt <= Date.parse(entry.at));
    const stored = entry.balance + entry.inPlay;
    const possible = possibleSums(earlier);
    if (!possible) {
      const message = `The balance after ${entry.kind} ${entry.id} could have come about in over ${MAX_POSSIBILITIES} ways.`;
      this.findings.skip('balances', message);
      return;
    }
    if (possible.has(stored - wallet.balance)) return;
    const expected = earlier.reduce((sum, { net }) => sum + net, wallet.balance);
    const money = moneyIn(entry.currency);
    const message = `after ${entry.kind} ${entry.id}, ${show(entry.playerId)} had ${money(stored)} by the books, where their transfers and rounds give ${money(expected)}`;
    this.findings.add(fault('balances', 'balance', message, expected, stored), transfer.where);
    // The balance is corrected here, because every later transfer would otherwise fail for the same cause.
    wallet.balance += stored - expected;
  }

  private getWallet({ playerId, currency }: Omit<Balance, 'balance'>): Balance {
    const empty = { playerId, currency, balance: 0 };
    const wallet = getOrInsert(this.wallets, keyOf(empty), empty);
    this.moved.add(wallet);
    return wallet;
  }
}

const keyOf = ({ playerId, currency }: Omit<Balance, 'balance'>) => `${currency} ${playerId}`;

/**
 * A round is dated before its commit, so a table's last round may have been paid after the transfer.
 * Returns null if there are too many possible sums.
 */
function possibleSums(rounds: Unsettled['rounds']): Set<number> | null {
  const byTable = new Map<string, { before: number[]; total: number; endedAt: number }>();
  for (const { tableId, endedAt, net } of rounds) {
    const table = byTable.get(tableId) ?? { before: [], total: 0, endedAt };
    // Rounds that share a time, as when the clock has stepped back, may all have come after it.
    table.before = [...(endedAt === table.endedAt ? table.before : []), table.total];
    byTable.set(tableId, { before: table.before, total: table.total + net, endedAt });
  }
  let sums = new Set([0]);
  for (const { before, total } of byTable.values()) {
    if (sums.size * (before.length + 1) > MAX_POSSIBILITIES) return null;
    sums = new Set([...sums].flatMap((sum) => [...before, total].map((more) => sum + more)));
  }
  return sums;
}
