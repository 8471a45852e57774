import { StreamsService } from '../../src/sessions/streams/streams.service';
import { useCasino } from '../support/casino';
import { eventually } from '../support/client';

const casino = useCasino();

async function openStream() {
  const player = await casino.operator.seat(await casino.operator.createTable());
  const stream = await player.stream();
  const all = () => casino.app.get(StreamsService).all;
  return { stream, sender: all().find(({ caller }) => caller.playerId === player.playerId) };
}

it('declares UTF-8, and tells proxies neither to buffer nor to compress a stream', async () => {
  const { stream } = await openStream();
  stream.close();

  expect(Object.fromEntries(stream.response.headers)).toMatchObject({
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
  });
});

it('escapes each character that some reader takes for the end of a line', async () => {
  const { stream, sender } = await openStream();
  const view = { text: 'Åse\u2028\u2029\u0085\r\n\v\f' };
  sender.show('round', view);
  await eventually(() => stream.text.includes('"}\n\n'));
  // The view is no round, so the check of the stream's events would refuse it.
  const received = stream.rounds.splice(0);
  stream.close();

  expect(stream.text).toContain(String.raw`data: {"text":"Åse\u2028\u2029\u0085\r\n\u000b\f"}`);
  expect(received).toEqual([view]);
});
