import { computed } from '@preact/signals';
import { CashierLink } from './links';
import { openPanel } from './panels/panels';
import { describeObstacle } from './sentences';
import { betProblem, freeChips, obstacle, pending } from './state/bets';
import { isSeedValid } from './state/fairness';
import { notice } from './state/notice';
import { delay } from './state/requests';
import { clientState } from './state/server';
import { money, table, words } from './state/session';
import { view } from './state/view';

/** The prompt shows a round in progress. It also shows the pace, unless it is busy with an open round. */
const whyNoBet = computed(() => {
  const [cause, text] = [obstacle.value, words.value];
  const { round, phase } = view.value;
  const isInPrompt =
    cause?.reason === 'round_in_progress' ||
    (cause?.reason === 'too_soon' && (!round || phase === 'over'));
  if (!cause || isInPrompt) return betProblem.value;
  if (cause.reason !== 'insufficient_funds' || pending.value.length > 0)
    return describeObstacle(cause);
  const canBetNothing =
    (view.value.balance ?? 0) < table.value.minBet && freeChips.value.length === 0;
  return canBetNothing ? text.balanceTooLow : text.balanceTooLowToRebet;
});

/** The last notice times out. The others stay for as long as their cause lasts. */
export function Notices() {
  const [text, { owed }] = [words.value, view.value];
  const { failedRoundId } = clientState.value;
  const sentence = notice.value?.sentence;
  return (
    <div class="notices" role="alert">
      {failedRoundId && (
        <p class="alarm">
          {text.fairness.alarm} <code>{failedRoundId}</code>
        </p>
      )}
      {delay.value && <p>{text[delay.value]}</p>}
      {owed > 0 && <p>{text.owed({ amount: money.value.full(owed) })}</p>}
      {!isSeedValid.value && (
        <p>
          {text.fairness.badSeed}{' '}
          <button type="button" onClick={() => (openPanel.value = 'fairness')}>
            {text.fairness.changeSeed}
          </button>
        </p>
      )}
      {whyNoBet.value && whyNoBet.value !== sentence && (
        <p>
          {whyNoBet.value}{' '}
          {obstacle.value?.reason === 'insufficient_funds' && (
            <CashierLink>{text.cashier}</CashierLink>
          )}
        </p>
      )}
      {sentence && <p>{sentence}</p>}
    </div>
  );
}
