import { Injectable } from '@nestjs/common';
import { OperatorsService } from '../../access/operators.service';
import { Background } from '../../platform/background';
import { Database } from '../../platform/database/database';
import { Log } from '../../platform/log';
import { checkInstallation, type Integrity } from '../../platform/manifest';
import { SelfCheck } from '../../platform/self-check';
import { type Time, timeOf } from '../../platform/time';
import { BooksService } from '../../sealing/books.service';

const DAY_MS = 86_400_000;

/** Holds the installation against its manifest at start and daily, and tells each operator's books. */
@Injectable()
export class IntegrityService {
  private checking: Promise<Integrity & { checkedAt: Time }> | undefined;
  /** The operators whose books have the last check. */
  private readonly recorded = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly books: BooksService,
    private readonly log: Log,
    private readonly verdict: SelfCheck,
    background: Background,
  ) {
    background.every(DAY_MS, 'checking the installation', () => this.check().then(() => false));
    background.every(10_000, 'recording the self-check', async () => {
      for (const { id } of await this.operators.all()) await this.recordFor(id);
      return false;
    });
  }

  latest() {
    return this.checking ?? this.check();
  }

  check(root?: string) {
    this.recorded.clear();
    this.checking = checkInstallation(root).then((found) => {
      this.verdict.hasPassed = found.intact;
      if (!found.intact)
        this.log.error({ damage: found.damage.slice(0, 20) }, 'the installation is damaged');
      return { ...found, checkedAt: timeOf(Date.now()) };
    });
    return this.checking;
  }

  async recordFor(operatorId: string): Promise<void> {
    const { version, digest, rulesDigest, intact } = await this.latest();
    if (this.recorded.has(operatorId)) return;
    await this.database.transactionAbout(operatorId, async (tx) =>
      this.books.write(tx, operatorId, [
        { type: 'software', at: await tx.now(), version, digest, rulesDigest, intact },
      ]),
    );
    this.recorded.add(operatorId);
  }
}
