import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out, PageOf, PageQuery, toDto } from '../infra/http';
import {
  amount,
  currency,
  flag,
  integer,
  large,
  line,
  money,
  oneOfGrowing,
  playerId,
  reason,
  text,
  time,
  uuid,
} from '../infra/validation';
import { KeyName } from '../operators';
import { ENTRY_KINDS, type LedgerEntry } from './ledger-entry.entity';

export const entryKind = oneOfGrowing(ENTRY_KINDS);

export const Balance = (description: string) =>
  Out(large(9500), `${description} Null when the operator’s own wallet has not answered.`, orNull);

export const BonusBalance = () =>
  Out(
    large(2000),
    'The bonus money. `balance` includes this amount. Absent unless the operator’s own wallet gave it.',
    optional,
  );

export const BalanceVersion = () =>
  Out(
    large(1_800_000_000_000),
    'Of two balances of one player and currency, show the balance with the higher version. Null if no balance was looked up.',
    orNull,
  );

export const Owed = (description: string) =>
  Out(
    large(0),
    `The payouts, refunds and rollbacks that the operator’s own wallet has not confirmed. ${description}`,
  );

export const transferReference = line(200, 'payment-4711');

export class NewTransfer {
  @In(amount, 'The amount, in minor units.') amount!: number;
  @In(transferReference, 'The casino’s own id for the transfer.', optional)
  reference?: string;
  @In(reason, 'Why, for the auditor.', optional) reason?: string;
}

export class Transfer {
  @Out(uuid, 'The transfer. Its ledger entry has the same id.') id!: string;
  @Out(money, 'The amount that was asked for.') amount!: number;
  @Balance('The balance just after the transfer.') balance!: number;
  @Out(
    text('ventuno transfer receipt v1\nlog ventuno/acme/books\n…'),
    'A signed note. Keep the reply, for `ventuno verify --receipts`. It is absent only if the request is a repeat and the transfer was edited in the database.',
    optional,
  )
  receipt?: string;
}

@ApiSchema({ name: 'Wallet' })
export class WalletView {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Balance('What the player can stake or withdraw.') balance!: number | null;
  @BonusBalance() bonusBalance?: number;
  @BalanceVersion() balanceVersion!: number | null;
  @Out(money, 'What is staked in open rounds.') inPlay!: number;
}

export class WalletSummary {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Out(money, 'What the built-in wallet holds. An operator’s own wallet is not asked.')
  balance!: number;
  @Out(money, 'What is staked in open rounds, from either wallet.') inPlay!: number;
  @Out(flag, 'New rounds use the operator’s own wallet, and not this balance.') external!: boolean;
  @Out(time, 'Null if the wallet has no entry.', orNull) lastEntryAt!: string | null;
}

export class WalletSummaryPage extends PageOf(WalletSummary) {}

export class WalletSearch extends PageQuery {
  @In(playerId, 'This player’s wallets.', optional) playerId?: string;
  @In(currency, 'Wallets in this currency.', optional) currency?: string;
  @In(integer(0, Number.MAX_SAFE_INTEGER, 1), 'Only wallets with this `balance` or more.', optional)
  minBalance?: number;
}

export class Entry {
  @Out(uuid, 'The entry. An operator’s own wallet gets this id as `transactionId`.') id!: string;
  @Out(entryKind, 'Why money moved. A lost round has a `payout` of 0.') kind!: string;
  @Out(large(-500), 'Positive to the player, negative from the player.') amount!: number;
  @Balance('The balance just after the entry.') balanceAfter!: number | null;
  @Out(uuid, 'Null for a deposit or withdrawal.', orNull) roundId!: string | null;
  @Out(time, 'When it was posted.') at!: string;
  @Out(transferReference, 'The transfer’s reference, if any.', orNull) reference!: string | null;
  @Out(reason, 'The transfer’s reason, if any.', orNull) reason!: string | null;
  @Out(uuid, 'The key that made a transfer. 1.0.0 did not store it.', orNull) keyId!: string | null;
  @KeyName() keyName!: string | null;
}

export class EntryPage extends PageOf(Entry) {}

/** The ledger's own `balanceAfter` is of the built-in wallet. A caller sees that of the wallet that was used. */
const withShownBalance = (entry: LedgerEntry) => ({
  ...entry,
  balanceAfter: entry.external ? entry.externalBalance : entry.balanceAfter,
});

export const viewOfEntry = (entry: LedgerEntry) => toDto(Entry, withShownBalance(entry));

/** `amount`, `inPlay`, `house` and `cashier` sum to zero. */
export class AuditEntry extends Entry {
  @Out(playerId, 'Whose money moved.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Out(large(500), 'The change to the money in open rounds.') inPlay!: number;
  @Out(large(0), 'The change to the house’s revenue.') house!: number;
  @Out(large(0), 'The other side of a deposit or withdrawal.') cashier!: number;
  @Out(flag, 'The player’s money is in the operator’s own wallet.') external!: boolean;
}

export const viewOfAuditEntry = (entry: LedgerEntry) => toDto(AuditEntry, withShownBalance(entry));
