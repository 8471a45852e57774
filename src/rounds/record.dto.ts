import { ApiSchema } from '@nestjs/swagger';
import type { Terms } from '../evidence';
import type { Rules } from '../game/engine';
import { optional, orNull, Out } from '../infra/http';
import { keyName, list, money, object, playerId, reason, small, uuid } from '../infra/validation';
import { operatorName } from '../operators';
import { RulesView, TermsView } from '../tables';
import { AuditEntry, MAX_CALLS_SHOWN, WalletCallView } from '../wallet';
import { RoundEvent } from './felt.dto';
import { clientSeed, hex32, seat } from './round-request.dto';
import { RoundHeading } from './round.dto';

class RecordedEvent extends RoundEvent {
  @Out(uuid, 'The session in which a player took a decision.', optional) sessionId?: string;
}

class RecordedPlayer {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(uuid, 'The session that placed the bet.') sessionId!: string;
  @Out(list(seat), 'The player’s seats, lowest first.') seats!: number[];
  @Out(clientSeed, 'Null if the player sent no seed.', orNull) clientSeed!: string | null;
  @Out(money, 'All of the player’s stakes.') staked!: number;
  @Out(money, 'The player’s payout.') paid!: number;
}

class VoidNote {
  @Out(reason, 'Why the round was voided.') reason!: string;
  @Out(uuid, 'The key that voided the round. Null if no API key did.', orNull) keyId!:
    string | null;
}

export class FinishNote {
  @Out(small(4), 'The `seq` of the first event that the finish played.') fromSeq!: number;
  @Out(reason, 'Why the round was finished.') reason!: string;
  @Out(uuid, 'The key that finished the round. Null if no API key did.', orNull) keyId!:
    string | null;
  @Out(keyName, 'That key’s name, if any.', orNull) keyName!: string | null;
}

@ApiSchema({ name: 'RoundRecord' })
class RecordView extends RoundHeading {
  @Out(small(1), 'Names the record’s shape, the rules of play and the shuffle.') format!: number;
  @Out(operatorName, 'The operator.') operator!: string;
  @Out(object(RulesView), 'The round’s rules.') rules!: Rules;
  @Out(object(TermsView), 'The table’s terms when the round opened.') terms!: Terms;
  @Out(hex32, 'The commitment.') serverSeedHash!: string;
  @Out(hex32, 'The server seed. Null while the round is open.', orNull) serverSeed!: string | null;
  @Out(hex32, 'The commitment to the next round.') nextServerSeedHash!: string;
  @Out(list(object(RecordedPlayer)), 'Ordered by each player’s lowest seat.')
  players!: RecordedPlayer[];
  @Out(list(object(RecordedEvent)), 'The events, in order.') events!: RecordedEvent[];
  @Out(object(VoidNote), 'Null unless the round is void.', orNull) void!: VoidNote | null;
}

export class RoundAudit {
  @Out(object(RecordView), 'The record, which is hashed into the log.') record!: RecordView;
  @Out(list(object(AuditEntry)), 'The round’s entries, oldest first.') ledger!: AuditEntry[];
  @Out(keyName, 'The name of the key that voided the round, if any.', orNull) voidKeyName!:
    string | null;

  @Out(object(FinishNote), 'Null unless staff finished the round.', orNull)
  finish!: FinishNote | null;

  @Out(
    list(object(WalletCallView)),
    `The round’s calls to the operator’s own wallet, oldest first, up to ${MAX_CALLS_SHOWN}.`,
  )
  walletCalls!: WalletCallView[];
}
