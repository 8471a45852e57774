import { randomHex } from './crypto';
import { hasBets, type SentAction } from './own-moves';
import { isMine, seatsOf } from './received';
import { type ClientStorage, storedIn, type StoredValue } from './storage';
import type { Bet, Round } from './types';

/** What this client saw and chose before a bet, which the server cannot change afterwards. */
export interface BetNote {
  serverSeedHash: string;
  clientSeed?: string;
  /** Absent until the bet's round is known. */
  roundId?: string;
  /** Each bet that was sent with this commitment and seed. Notes from before 2.0.0 have neither of these lists. */
  bets?: (readonly Bet[])[];
  actions?: SentAction[];
}

const MAX_NOTES = 200;
const MAX_ATTEMPTS = 10;

const isSameBet = (a: BetNote, b: BetNote) =>
  a.serverSeedHash === b.serverSeedHash && a.clientSeed === b.clientSeed;

/** The client seed for the next bet, and a note of each bet. Both survive a reload. */
export class Seeds {
  private generated = randomHex();
  private typed: string | undefined;
  private readonly storedSeed: StoredValue<{ sessionId: string; seed: string }>;
  private readonly storedNotes: StoredValue<BetNote[]>;

  constructor(
    getStorage: () => ClientStorage | null,
    private readonly sessionId: string,
  ) {
    this.storedSeed = storedIn(getStorage, 'seed');
    this.storedNotes = storedIn(getStorage, 'bets');
    const stored = this.storedSeed.read();
    if (stored?.sessionId === sessionId) this.typed = stored.seed;
  }

  get current(): string {
    return this.typed ?? this.generated;
  }

  choose(seed: string): void {
    this.typed = seed;
    this.storedSeed.write({ sessionId: this.sessionId, seed });
  }

  /** A seed is used once, because a server that knows it could choose a commitment to suit it. */
  renewGenerated(): void {
    this.generated = randomHex();
  }

  /** The note is stored before the bet is sent, because the page may close before the reply. */
  noteBet(serverSeedHash: string, bets: readonly Bet[]): BetNote {
    // A server that refuses a bet and then changes its commitment has seen the seed before it committed.
    const wasSeen = ({ roundId, ...other }: BetNote) =>
      !roundId && other.clientSeed === this.current && other.serverSeedHash !== serverSeedHash;
    if (this.notes.some(wasSeen)) this.spend();
    const sent = { serverSeedHash, clientSeed: this.current || undefined };
    const earlier = this.findUnconfirmed(sent)?.bets ?? [];
    const note = { ...sent, bets: [...earlier.slice(1 - MAX_ATTEMPTS), bets], actions: [] };
    this.save(note);
    return note;
  }

  noteAction(roundId: string, sent: SentAction): void {
    const note = this.noteOf(roundId);
    if (note?.actions) this.save({ ...note, actions: [...note.actions, sent] });
  }

  /** Ties a note to its round, which spends the note's seed. */
  confirm(note: BetNote, roundId: string): void {
    const known = this.noteOf(roundId);
    if (known && isSameBet(known, note)) return;
    this.save({ ...(this.findUnconfirmed(note) ?? note), roundId });
    if (this.current === (note.clientSeed ?? '')) this.spend();
  }

  /** Whether the server first saw the note's seed with an earlier commitment. */
  isReused({ clientSeed, serverSeedHash }: BetNote): boolean {
    const sentWith = this.notes.filter((note) => clientSeed && note.clientSeed === clientSeed);
    return sentWith.length > 0 && sentWith.at(-1)?.serverSeedHash !== serverSeedHash;
  }

  /** The round may come without the bet's reply. A bet with another seed may be from another device. */
  recognize(round: Round): void {
    const { serverSeedHash, seatSeeds } = round.fairness;
    const own = seatSeeds.find(({ seat }) => seatsOf(round).includes(seat));
    const made = { serverSeedHash, clientSeed: own?.clientSeed ?? undefined };
    const note = isMine(round) ? this.findUnconfirmed(made) : undefined;
    if (note && (note.clientSeed ?? note.bets?.some((bets) => hasBets(round, bets)) ?? true))
      this.confirm(note, round.id);
  }

  noteOf(roundId: string): BetNote | undefined {
    return this.notes.find((note) => note.roundId === roundId);
  }

  private spend(): void {
    this.typed = undefined;
    if (this.storedSeed.read()?.sessionId === this.sessionId) this.storedSeed.write(null);
    this.renewGenerated();
  }

  private findUnconfirmed(sent: BetNote): BetNote | undefined {
    return this.notes.find((note) => !note.roundId && isSameBet(note, sent));
  }

  private get notes(): BetNote[] {
    return this.storedNotes.read() ?? [];
  }

  private save(note: BetNote): void {
    const others = this.notes.filter((other) =>
      other.roundId ? other.roundId !== note.roundId : !isSameBet(other, note),
    );
    this.storedNotes.write([note, ...others].slice(0, MAX_NOTES));
  }
}
