import { Injectable } from '@nestjs/common';
import { found, invalidField, Refusal, secondsAfter, type Time, timeOf } from '../../infra/common';
import { Settings } from '../../infra/config';
import { Keyring, type Secret } from '../../infra/crypto';
import { Database, NOW, only, queued, sql } from '../../infra/db';
import {
  ChangesService,
  isKeyRevoked,
  type KeyCaller,
  newCredential,
  PREFIXES,
  RateLimiter,
} from '../../operators';
import { getRoundWithConfig, type RoundRow, unpackPlayers } from '../../rounds';
import {
  DEFAULT_LINK_DAYS,
  MAX_LINK_DAYS,
  type NewRoundLink,
  type RoundLink,
} from './document.dto';

/** What a link's token holds. Nothing of it is stored, except in the record of changes. */
export interface LinkedRound {
  operatorId: string;
  roundId: string;
  playerId: string;
  expiresAt: Time;
}

/** A list keeps the link short. Links outlive an upgrade, so only add to its end. */
type Packed = [
  operatorId: string,
  roundId: string,
  playerId: string,
  keyId: string,
  expiresAt: number,
];

const KEY_NAME = 'round-link/installation';
/** Each read replays the round, and needs no key. So a round's links get this share of a session's requests. */
const ALLOWANCE = 0.1;
const DAY_SECONDS = 86_400;

/** An open round has a hidden seed, and its players may still act on what they learn. */
export function checkEnded({ id: roundId, endedAt }: Pick<RoundRow, 'id' | 'endedAt'>): void {
  if (!endedAt)
    throw new Refusal('round_in_progress', 'A round has a document once it has ended.', {
      roundId,
    });
}

@Injectable()
export class RoundLinksService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangesService,
    private readonly limiter: RateLimiter,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  create(caller: KeyCaller, id: string, request: NewRoundLink): Promise<RoundLink> {
    const { operatorId, keyId } = caller;
    const { reason } = request;
    return this.database.transaction(queued(operatorId), async (tx) => {
      const row = await getRoundWithConfig(tx, operatorId, id);
      checkEnded(row);
      const { playerId, sessionId } = choosePlayer(row, request.playerId);
      const expiresAt = chooseExpiry(await tx.now(), request.expiresAt);
      await this.changes.record(tx, caller, {
        subject: 'round',
        subjectId: row.id,
        action: 'link_created',
        reason,
        after: { playerId, expiresAt },
      });
      const token = this.encrypt([operatorId, row.id, playerId, keyId, Date.parse(expiresAt)]);
      const session = only(
        await tx.rows(sql<{ locale: string }>`
        SELECT locale FROM sessions WHERE operator_id = ${operatorId} AND id = ${sessionId}`),
      );
      // The language is outside the token, so that the page knows it even when the link is refused.
      const url = `${this.settings.publicUrl}/round?locale=${request.locale ?? session.locale}#${token}`;
      return { url, playerId, expiresAt };
    });
  }

  /** A token that no server made costs no query. */
  async open(token: string): Promise<LinkedRound> {
    const [operatorId, roundId, playerId, keyId, expiry] = found(this.decrypt(token), 'such link');
    await this.limiter.consume(`link ${operatorId} ${roundId}`, ALLOWANCE);
    const expiresAt = timeOf(expiry);
    const { now, isRevoked } = only(
      await this.database.rows(sql<{ now: Time; isRevoked: boolean }>`
        SELECT ${NOW} AS now, ${isKeyRevoked(operatorId, sql`${keyId}`)} AS is_revoked`),
    );
    if (isRevoked || now >= expiresAt)
      throw new Refusal('link_expired', 'Ask the casino for a new link.');
    return { operatorId, roundId, playerId, expiresAt };
  }

  /** The signing keys' secret outlives a rotation, and is replaced after a leak. Links must do the same. */
  private get secret(): Secret {
    return this.keyring.signing[0];
  }

  private encrypt(packed: Packed): string {
    const hex = this.secret.encrypt(KEY_NAME, '', Buffer.from(JSON.stringify(packed)));
    return newCredential('link', Buffer.from(hex, 'hex'));
  }

  private decrypt(token: string): Packed | null {
    if (!token.startsWith(PREFIXES.link)) return null;
    const hex = Buffer.from(token.slice(PREFIXES.link.length), 'base64url').toString('hex');
    const plain = this.secret.decrypt(KEY_NAME, '', hex);
    return plain && (JSON.parse(plain.toString()) as Packed);
  }
}

function choosePlayer(row: RoundRow, wanted?: string) {
  const [player, ...others] = unpackPlayers(row.players).filter(
    ({ playerId }) => wanted === undefined || playerId === wanted,
  );
  if (player && others.length === 0) return player;
  throw invalidField('playerId', 'must be one of the round’s players');
}

function chooseExpiry(now: Time, wanted?: Time): Time {
  const inDays = (days: number) => secondsAfter(now, days * DAY_SECONDS);
  const expiresAt = wanted ?? inDays(DEFAULT_LINK_DAYS);
  if (expiresAt > now && expiresAt <= inDays(MAX_LINK_DAYS)) return expiresAt;
  throw invalidField('expiresAt', `must be within the next ${MAX_LINK_DAYS} days`);
}
