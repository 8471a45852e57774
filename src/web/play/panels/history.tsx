import { useState } from 'preact/hooks';
import type { Round } from '../../api/types';
import { Facts } from '../../common/facts';
import { usePages } from '../../common/loading';
import { Hand } from '../../table/hand';
import { LookContext } from '../../table/look';
import { sentenceFor } from '../state/notice';
import { api, ask } from '../state/server';
import { locale, money, table, words } from '../state/session';
import { RoundCheck } from './fairness';

const PAGE = 20;

function Details({ round }: { round: Round }) {
  const said = words.value;
  const hands = round.seats
    .filter(({ mine }) => mine)
    .flatMap(({ seat, hands: own }) => own.map((hand) => ({ label: said.seat(seat), hand })));
  return (
    <div class="stack">
      <LookContext.Provider value={{ words: said, money: money.value, chips: [], beatMs: 0 }}>
        <div class="past-hands">
          {[{ label: said.dealer, hand: round.dealer }, ...hands].map(({ label, hand }, place) => (
            <figure key={place}>
              <figcaption class="muted">{label}</figcaption>
              <Hand label={label} hand={hand} final dealtTo={false} />
            </figure>
          ))}
        </div>
      </LookContext.Provider>
      <Facts
        of={[
          [said.bet, money.value.full(round.staked)],
          [said.paid, money.value.full(round.paid)],
        ]}
      />
      {round.endedAt && <RoundCheck round={round} />}
    </div>
  );
}

function PastRound({ round }: { round: Round }) {
  const [isOpen, setOpen] = useState(false);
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
        <b class={net > 0 ? 'good' : undefined}>
          {round.endedAt ? result : words.value.history.open}
        </b>
      </summary>
      {isOpen && <Details round={round} />}
    </details>
  );
}

export function History() {
  const { history, loading } = words.value;
  const { data, error, more } = usePages((cursor) => {
    const query = { tableId: table.value.id, limit: PAGE, cursor };
    return ask((signal) => api.GET('/rounds', { params: { query }, signal }));
  });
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
          {sentenceFor(error)}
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
