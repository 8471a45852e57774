import { useState } from 'preact/hooks';
import { codeOf } from '#client';
import { builtInGame, type Game, SIDE_BETS_DEMO } from '../../game/engine';
import { LANGUAGE_NAMES } from '../../text';
import { unwrap } from '../api/client';
import { useLoaded } from '../common/loading';
import { CardFace } from '../table/card-face';
import { ErrorScreen, MessageScreen } from './message-screen';
import { guest, saveGuest } from './state/guest';
import { saveLaunch } from './state/launch';
import { notice, showError } from './state/notice';
import { api } from './state/server';
import { chooseLocale, language, words } from './state/session';

const TABLES = [
  { tableId: 'six-deck', gameId: 'six-deck', cards: ['AH', 'KS'] },
  { tableId: 'single-deck', gameId: 'single-deck', cards: ['AC', 'QD'] },
  { tableId: 'spade-bonus', gameId: 'spade-bonus', cards: ['AS', 'JS'] },
  { tableId: 'six-deck-shared', gameId: 'six-deck', cards: ['7C', '7H', '7S'], shared: true },
  { tableId: 'side-bets', gameId: 'side-bets', cards: ['QH', 'QD'] },
];

const openDemo = (tableId: string) =>
  unwrap(
    api.POST('/demo/sessions', {
      body: { tableId, locale: language.value, playerId: guest.value?.playerId },
    }),
  );

/** An empty table id creates no player. The demo answers 400, and other servers answer 404. */
const hasDemo = () =>
  openDemo('').then(
    () => true,
    (error: unknown) => {
      if (codeOf(error) === 'invalid_request') return true;
      if (codeOf(error) === 'not_found') return false;
      throw error;
    },
  );

export function Lobby() {
  const { lobby, loading, printed, outcomes, sideBets } = words.value;
  const { data: isDemo, error } = useLoaded(hasDemo);
  const [isOpening, setOpening] = useState(false);
  if (error) return <ErrorScreen error={error} />;
  if (!isDemo) return <MessageScreen sentence={isDemo === false ? lobby.noDemo : loading} />;

  const open = (tableId: string) => {
    setOpening(true);
    openDemo(tableId)
      .then(({ token, playerId }) => {
        saveGuest({ playerId, handsAt: guest.value?.handsAt ?? [] });
        saveLaunch({ token, fromLobby: true }, 'pushState');
      }, showError)
      .finally(() => setOpening(false));
  };
  const featureOf = ({ rules }: Game) => {
    if (rules.sideBets) return rules.sideBets.map(({ kind }) => sideBets.kinds[kind]).join(', ');
    return rules.spadeBlackjackPays === 'none'
      ? printed.blackjack({ odds: rules.blackjackPays })
      : `${outcomes.spade_blackjack} ${rules.spadeBlackjackPays}`;
  };

  return (
    <main class="lobby">
      <h1 class="brand">Ventuno</h1>
      <h2>{lobby.title}</h2>
      <div class="tables">
        {TABLES.map(({ tableId, gameId, cards, shared }) => {
          const game = builtInGame(gameId) ?? SIDE_BETS_DEMO;
          return (
            <button
              key={tableId}
              type="button"
              data-table={tableId}
              disabled={isOpening}
              onClick={() => open(tableId)}
            >
              <span class="showpiece">
                {cards.map((card) => (
                  <span key={card}>
                    <CardFace card={card} />
                  </span>
                ))}
              </span>
              <b>{shared ? lobby.shared : (game.translations?.[language.value] ?? game.name)}</b>
              <span class="muted">
                {lobby.decks({ decks: game.rules.decks })} ·{' '}
                {shared ? lobby.withOthers : featureOf(game)}
              </span>
              {guest.value?.handsAt.includes(tableId) && (
                <span class="good">{lobby.handWaits}</span>
              )}
            </button>
          );
        })}
      </div>
      <p class="bad" role="alert">
        {notice.value?.sentence}
      </p>
      <p class="muted">{lobby.playMoney}</p>
      {guest.value && (
        <button type="button" class="button" onClick={() => saveGuest(null)}>
          {lobby.startOver}
        </button>
      )}
      <select
        aria-label={lobby.language}
        value={language.value}
        onChange={({ currentTarget }) => chooseLocale(currentTarget.value)}
      >
        {Object.entries(LANGUAGE_NAMES).map(([tag, name]) => (
          <option key={tag} value={tag} lang={tag}>
            {name}
          </option>
        ))}
      </select>
    </main>
  );
}
