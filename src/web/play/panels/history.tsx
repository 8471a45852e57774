import { type Round, seatsOf } from '#client';
import { useState } from 'preact/hooks';
import type { RoundEvent } from '../../api/types';
import { Facts } from '../../common/facts';
import { usePages } from '../../common/loading';
import { PastHands } from '../../table/past-hands';
import { describeEvent } from '../../text/describe';
import { isWon } from '../model/felt-state';
import { freeValueOf, ownFreeChipsIn } from '../model/free-chips';
import { describeError, describeFreeChips, describeStake } from '../sentences';
import { client } from '../state/server';
import { locale, money, words } from '../state/session';
import { view } from '../state/view';
import { RoundCheck } from './fairness';

const PAGE = 20;

/** The player's stakes, decisions and payouts, followed by their totals. */
function MoneySummary({ round }: { round: Round }) {
  const [text, seats] = [words.value, seatsOf(round)];
  // The list is read once, and the wallet may have taken the money since.
  const owed = Math.min(round.owed, view.value.owed);
  const own = round.events.filter(
    ({ type, seat = 0 }: RoundEvent) =>
      type !== 'card_dealt' && type !== 'side_bet_decided' && seats.includes(seat),
  );
  return (
    <>
      <ol class="sentences">
        {own.map((event) => (
          <li key={event.seq}>{describeEvent(text, money.value, event, round.finishedFromSeq)}</li>
        ))}
        {describeFreeChips(round).map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ol>
      <Facts
        class="facts totals"
        of={[
          [
            text.history.staked,
            describeStake(round.staked, freeValueOf(ownFreeChipsIn(round)), 'full'),
          ],
          [text.payout, money.value.full(round.paid)],
        ]}
      />
      {round.finishedFromSeq !== undefined && <p>{text.document.finished}</p>}
      {owed > 0 && <p>{text.owed({ amount: money.value.full(owed) })}</p>}
    </>
  );
}

function Details({ round }: { round: Round }) {
  return (
    <div class="stack">
      <PastHands round={round} words={words.value} money={money.value} />
      <MoneySummary round={round} />
      <RoundCheck round={round} {...client.value.verify(round)} />
    </div>
  );
}

function PastRound({ round: listed }: { round: Round }) {
  const [isOpen, setOpen] = useState(false);
  const { unfinished, lastFinished } = view.value;
  const round = !listed.endedAt && lastFinished?.id === listed.id ? lastFinished : listed;
  // The list may know a result that the cards have yet to show.
  const isOver = round.endedAt !== null && !unfinished.some(({ id }) => id === round.id);
  const net = round.paid - round.staked;
  const result = round.status === 'void' ? words.value.outcomes.void : money.value.signed(net);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <time>
          {new Date(round.startedAt).toLocaleString(locale.value, {
            dateStyle: 'medium',
            timeStyle: 'medium',
          })}
        </time>
        {ownFreeChipsIn(round).length > 0 && (
          <small class="muted">{words.value.freeChips.name}</small>
        )}
        <b class={isOver && isWon(round) ? 'good' : undefined}>
          {isOver ? result : words.value.history.open}
        </b>
      </summary>
      {isOpen && isOver && <Details round={round} />}
    </details>
  );
}

export function History() {
  const { history, loading } = words.value;
  const { data, error, more } = usePages((cursor) =>
    client.value.listRounds({ limit: PAGE, cursor }),
  );
  return (
    <>
      <div>
        {data?.map((round) => (
          <PastRound key={round.id} round={round} />
        ))}
      </div>
      {data?.length === 0 && <p class="muted">{history.empty}</p>}
      {error ? (
        <p class="bad" role="alert">
          {describeError(error)}
        </p>
      ) : (
        !data && <p class="muted">{loading}</p>
      )}
      {more && (
        <button type="button" class="button" onClick={more}>
          {history.more}
        </button>
      )}
    </>
  );
}
