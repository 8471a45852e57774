import { useLoaded } from '../common/loading';
import { EndScreen } from './end-screen';
import { Lobby } from './lobby';
import { ErrorScreen, MessageScreen } from './message-screen';
import { Room } from './room';
import { launch } from './state/launch';
import { ending } from './state/server';
import { words } from './state/session';
import { startTable } from './state/start';

export function App() {
  if (!launch.value) return <Lobby />;
  return ending.value ? <EndScreen ending={ending.value} /> : <Seated />;
}

function Seated() {
  const { data: isReady, error } = useLoaded(startTable);
  if (isReady) return <Room />;
  return error ? <ErrorScreen error={error} /> : <MessageScreen sentence={words.value.loading} />;
}
