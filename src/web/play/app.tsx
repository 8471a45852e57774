import { useLoaded } from '../common/loading';
import { Curtain } from './curtain';
import { Lobby } from './lobby';
import { Room } from './room';
import { sitDown } from './state/connection';
import { sentenceFor } from './state/notice';
import { ending } from './state/server';
import { words } from './state/session';
import { keepTicket, ticket } from './state/token';

export function App() {
  if (!ticket.value) return <Lobby />;
  if (!ending.value) return <Seated />;
  const { lobby, refusals } = words.value;
  const toLobby = () => {
    keepTicket(null);
    location.reload();
  };
  return (
    <Curtain
      sentence={ending.value === 'left' ? lobby.left : refusals[ending.value]}
      button={ticket.value.fromLobby ? { label: lobby.title, onClick: toLobby } : undefined}
    />
  );
}

function Seated() {
  const { data: isReady, error } = useLoaded(sitDown, []);
  if (isReady) return <Room />;
  if (!error) return <Curtain sentence={words.value.loading} />;
  return (
    <Curtain
      sentence={sentenceFor(error)}
      button={{ label: words.value.tryAgain, onClick: () => location.reload() }}
    />
  );
}
