import { ThemeLinks, WayBack } from './links';
import { MessageScreen } from './message-screen';
import { freeValueOf, ownFreeChipsIn } from './model/free-chips';
import type { View } from './model/view';
import { describeResult } from './sentences';
import type { Ending } from './state/server';
import { money, words } from './state/session';
import { loadedView } from './state/view';

/** The last result, the open rounds and the money owed, as far as the page knows. */
function describeOpenItems({ unfinished, lastFinished, round, owed }: View): string[] {
  const text = words.value;
  const onFelt = lastFinished && lastFinished === round ? [lastFinished] : [];
  return [
    ...[...onFelt, ...unfinished].map((each) =>
      each.endedAt
        ? describeResult(each, { isPast: true })
        : text.stillInPlay({
            amount: money.value.full(each.staked + freeValueOf(ownFreeChipsIn(each))),
          }),
    ),
    ...(owed > 0 ? [text.owed({ amount: money.value.full(owed) })] : []),
  ];
}

export function EndScreen({ ending }: { ending: Ending }) {
  const { refusals, endings } = words.value;
  return (
    <MessageScreen sentence={{ ...refusals, ...endings }[ending]}>
      {loadedView.value &&
        describeOpenItems(loadedView.value).map((sentence) => <p key={sentence}>{sentence}</p>)}
      <WayBack />
      <ThemeLinks />
    </MessageScreen>
  );
}
