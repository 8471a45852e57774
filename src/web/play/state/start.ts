import { effect } from '@preact/signals';
import { watchChips } from './bets';
import { connectClient } from './connection';
import { watchEarlyDecision } from './early-decision';
import { startPostingToCasino } from './frame';
import { noteHand } from './guest';
import { launch, updateLaunch } from './launch';
import { watchMoves } from './moves';
import { startPlayback } from './playback';
import { session } from './session';
import { view } from './view';

/** Connects, and starts the table's background work. This runs once for each page load. */
export async function startTable(): Promise<true> {
  await connectClient();
  const { locale, lobbyUrl, playerId, table } = session.value;
  updateLaunch({ locale, lobbyUrl });
  if (launch.value?.fromLobby)
    effect(() => noteHand(playerId, table.id, view.value.unfinished.length > 0));
  watchChips();
  watchMoves();
  watchEarlyDecision();
  startPlayback();
  startPostingToCasino();
  return true;
}
