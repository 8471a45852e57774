import { In, inputsOf, optional } from '../infra/http';
import { amount, currency, decimal, flag, integer, list, object } from '../infra/validation';

export const MAX_LOSS_CAPS = 60;

export class LossCapKey {
  @In(currency, 'The currency.') currency!: string;
}

export class LossCap extends LossCapKey {
  @In(amount, 'The most that one session may lose in that currency.') amount!: number;
}

/** What every table and session of an operator obeys. A missing field is turned off. */
export class Policy {
  @In(integer(1, 3600, 5), 'The least time between two bets of a player.', optional)
  minRoundSeconds?: number;

  @In(flag, 'No table offers the `speed` setting.', optional) noSpeedControl?: boolean;
  @In(flag, 'A player with an open round may bet at no other table.', optional)
  oneOpenRound?: boolean;

  @In(
    integer(1, 366 * 86_400, 86_400),
    'How long a player’s limit stays after it is raised or removed.',
    optional,
  )
  limitLooseningSeconds?: number;

  @In(integer(1, 7 * 86_400, 1200), 'The longest that a session may be idle.', optional)
  maxIdleSeconds?: number;

  @In(
    decimal(1, 100, 90),
    'The least `rtpOfAllStakesPercent` of a game. Tables with a lower return are closed.',
    optional,
  )
  minReturnPercent?: number;

  @In(
    list(object(LossCap), { minItems: 0, maxItems: MAX_LOSS_CAPS }),
    'The most that one session may lose, by currency. Open stakes count as lost.',
    optional,
  )
  sessionLossCaps?: LossCap[];

  @In(
    flag,
    'No new bets while the logs are stopped, or on a server whose self-check has not passed.',
    optional,
  )
  haltOnFault?: boolean;
}

export const POLICY_FIELDS = [...inputsOf(Policy.prototype).keys()];

export const lossCapIn = (policy: Policy | null, currency: string): number | undefined =>
  policy?.sessionLossCaps?.find((cap) => cap.currency === currency)?.amount;

export const paceUnder = (
  policy: Policy | null,
  { minRoundSeconds }: { minRoundSeconds: number },
): number => Math.max(minRoundSeconds, policy?.minRoundSeconds ?? 0);
