import { randomHex } from './crypto';
import { isMine, seatsOf } from './received';
import { type ClientStorage, storedIn, type StoredValue } from './storage';
import type { Round } from './types';

/** What this client saw and chose before a bet, which the server cannot change afterwards. */
export interface BetNote {
  serverSeedHash: string;
  clientSeed?: string;
  /** Absent until the bet's round is known. */
  roundId?: string;
}

const MAX_NOTES = 200;

const isSameBet = (a: BetNote, b: BetNote) =>
  a.serverSeedHash === b.serverSeedHash && a.clientSeed === b.clientSeed;

/** The client seed for the next bet, and a note of each bet. Both survive a reload. */
export class Seeds {
  private generated = randomHex();
  private typed: string | undefined;
  /** The commitment under which the server may have seen the generated seed. */
  private sentUnder: string | undefined;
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
    this.sentUnder = undefined;
  }

  /** The note is stored before the bet is sent, because the page may close before the reply. */
  noteBet(serverSeedHash: string): BetNote {
    if ((this.sentUnder ?? serverSeedHash) !== serverSeedHash) this.renewGenerated();
    this.sentUnder = serverSeedHash;
    const note = { serverSeedHash, clientSeed: this.current || undefined };
    this.save(note);
    return note;
  }

  /** Ties a note to its round, which spends the note's seed. */
  confirm(note: BetNote, roundId: string): void {
    const known = this.noteOf(roundId);
    if (known && isSameBet(known, note)) return;
    this.save({ ...note, roundId });
    if (this.current !== (note.clientSeed ?? '')) return;
    this.typed = undefined;
    if (this.storedSeed.read()?.sessionId === this.sessionId) this.storedSeed.write(null);
    this.renewGenerated();
  }

  /** The round may come without the bet's reply. A bet with another seed may be from another device. */
  recognize(round: Round): void {
    const { serverSeedHash, seatSeeds } = round.fairness;
    const own = seatSeeds.find(({ seat }) => seatsOf(round).includes(seat));
    const made = { serverSeedHash, clientSeed: own?.clientSeed ?? undefined };
    if (isMine(round) && this.notes.some((note) => !note.roundId && isSameBet(note, made)))
      this.confirm(made, round.id);
  }

  noteOf(roundId: string): BetNote | undefined {
    return this.notes.find((note) => note.roundId === roundId);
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
