import { REPLAY_CHECKS } from '../../evidence';
import { Out } from '../../infra/http';
import { flag, list, object, oneOfGrowing, small, text } from '../../infra/validation';
import { Dealer, FeltSeat } from '../../rounds';

export class ReplayCheck {
  @Out(oneOfGrowing([...REPLAY_CHECKS, 'ledger', 'log']), 'What was checked.') name!: string;
  @Out(flag, 'Whether the check passed.') ok!: boolean;
  @Out(text('Every card is the one that the seeds give.'), 'What was confirmed, or what differs.')
  detail!: string;
}

class Frame {
  @Out(small(0), 'The `seq` of the event before this frame.') seq!: number;
  @Out(object(Dealer), 'The dealer’s hand.') dealer!: Dealer;
  @Out(list(object(FeltSeat)), 'The seats with a bet.') seats!: FeltSeat[];
}

export class Replay {
  @Out(flag, 'Every check passed.') verified!: boolean;
  @Out(flag, 'The round is in the log.') sealed!: boolean;
  @Out(list(object(ReplayCheck)), 'The check `log` is added once the round is sealed or overdue.')
  checks!: ReplayCheck[];
  @Out(list(object(Frame)), 'The table after each stored event.') frames!: Frame[];
}
