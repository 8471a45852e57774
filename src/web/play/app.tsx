import { useLoaded } from '../common/loading';
import { Curtain, Failure } from './curtain';
import { Farewell } from './farewell';
import { Lobby } from './lobby';
import { Room } from './room';
import { ending } from './state/server';
import { words } from './state/session';
import { sitDown } from './state/sitting';
import { ticket } from './state/ticket';

export function App() {
  if (!ticket.value) return <Lobby />;
  return ending.value ? <Farewell ending={ending.value} /> : <Seated />;
}

function Seated() {
  const { data: isReady, error } = useLoaded(sitDown);
  if (isReady) return <Room />;
  return error ? <Failure error={error} /> : <Curtain sentence={words.value.loading} />;
}
