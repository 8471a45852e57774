import { feltAfter } from '../../src/game/engine/felt';
import { viewOfFelt } from '../../src/game/engine/felt-view';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { parseVerifierKey, signNote } from '../../src/evidence/note';
import {
  digestOf,
  snapshotAt,
  roundReceiptText,
  snapshotOf,
  transferReceiptText,
} from '../../src/evidence/receipt';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { keyOf } from './sample-books';
import { signer } from './sample-log';

const signed = (text, key = signer) =>
  signNote(key, parseVerifierKey(nodeHashes, keyOf(key)), text);

/** What its player was told when the round had `count` events. */
export function replyOf(record, count = record.events.length, key = signer) {
  const whole = snapshotOf(record, record.terms.mode, digestOf(nodeHashes, record.rules));
  const snapshot = snapshotAt(whole, count);
  const { dealer, seats } = viewOfFelt(feltAfter(snapshot.events));
  return {
    ...snapshot,
    dealer,
    seats: seats.map((seat) => ({ ...seat, mine: true })),
    ...wagerTotalsOf(snapshot.events),
    fairness: { ...snapshot, clientSeeds: ['seed-3'], serverSeed: null },
    endedAt: count === record.events.length ? record.endedAt : null,
    receipt: signed(roundReceiptText(nodeHashes, 'ventuno/acme', snapshot), key),
  };
}

export const cashiers = (entry) => ({
  ...entry,
  receipt: signed(transferReceiptText('ventuno/acme/books', entry)),
});
