import { Curtain } from './curtain';
import { WayBack } from './links';
import type { View } from './model/view';
import { resultOf } from './sentences';
import type { Ending } from './state/server';
import { money, words } from './state/session';
import { loadedView } from './state/view';

/** What the player leaves behind, as of the page's last news. */
function loose({ unfinished, lastFinished, round, owed }: View): string[] {
  const said = words.value;
  const onFelt = lastFinished && lastFinished === round ? [lastFinished] : [];
  return [
    ...[...onFelt, ...unfinished].map((each) =>
      each.endedAt
        ? resultOf(each, { isPast: true })
        : said.stillInPlay(money.value.full(each.staked)),
    ),
    ...(owed > 0 ? [said.owed(money.value.full(owed))] : []),
  ];
}

export function Farewell({ ending }: { ending: Ending }) {
  const { refusals, endings } = words.value;
  return (
    <Curtain sentence={{ ...refusals, ...endings }[ending]}>
      {loadedView.value &&
        loose(loadedView.value).map((sentence) => <p key={sentence}>{sentence}</p>)}
      <WayBack />
    </Curtain>
  );
}
