import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out } from '../platform/http/fields';
import {
  amount,
  currency,
  flag,
  large,
  money,
  oneOfGrowing,
  playerId,
  text,
  time,
  uuid,
} from '../platform/http/kinds';
import { PageOf } from '../platform/http/paging';
import { ENTRY_KINDS, type LedgerEntry, type LedgerRow } from './ledger-entry.entity';

export const entryKind = oneOfGrowing(ENTRY_KINDS);

export const Balance = (description: string) =>
  Out(large(9500), `${description} Null when the operator’s own wallet has not answered.`, orNull);

export const Owed = (description: string) =>
  Out(
    large(0),
    `What the operator’s own wallet has yet to take, of payouts, refunds and rolled-back stakes ${description}. It is 0 when nothing is owed.`,
  );

export class NewTransfer {
  @In(amount, 'In minor units.') amount!: number;
}

export class Transfer {
  @Out(uuid, 'Also the id of its ledger entry.') id!: string;
  @Out(money, 'The amount that was asked for.') amount!: number;
  @Balance('The balance just after it.') balance!: number;
  @Out(
    text('ventuno transfer receipt v1\nlog ventuno/acme/books\n…'),
    'A signed note. Keep the reply, for `ventuno verify --receipts`. Absent only in a repeat of a transfer that was edited in the database.',
    optional,
  )
  receipt?: string;
}

@ApiSchema({ name: 'Wallet' })
export class WalletView {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Balance('What the player can stake or withdraw.') balance!: number | null;
  @Out(money, 'What is staked in open rounds.') inPlay!: number;
}

export class Entry {
  @Out(uuid, 'The entry; with the operator’s own wallet, also its `transactionId`.') id!: string;
  @Out(entryKind, 'Why money moved. A lost round has a `payout` of 0.') kind!: string;
  @Out(large(-500), 'Positive to the player, negative from the player.') amount!: number;
  @Balance('The balance just after it.') balanceAfter!: number | null;
  @Out(uuid, 'Null for a deposit or withdrawal.', orNull) roundId!: string | null;
  @Out(time, 'When it was posted.') at!: string;
}

export class EntryPage extends PageOf(Entry) {}

export const viewOfEntry = (entry: LedgerRow): Entry => ({
  id: entry.id,
  kind: entry.kind,
  amount: entry.amount,
  balanceAfter: entry.external ? entry.externalBalance : entry.balanceAfter,
  roundId: entry.roundId,
  at: entry.at,
});

/** `amount`, `inPlay`, `house` and `cashier` sum to zero. */
export class AuditEntry extends Entry {
  @Out(playerId, 'Whose money moved.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Out(large(500), 'The change to the money in open rounds.') inPlay!: number;
  @Out(large(0), 'The change to the house’s revenue.') house!: number;
  @Out(large(0), 'The other side of a deposit or withdrawal.') cashier!: number;
  @Out(flag, 'The player’s money is in the operator’s own wallet.') external!: boolean;
}

export function viewOfAuditEntry(entry: LedgerEntry): AuditEntry {
  const { playerId, currency, inPlay, house, cashier, external } = entry;
  return { ...viewOfEntry(entry), playerId, currency, inPlay, house, cashier, external };
}
