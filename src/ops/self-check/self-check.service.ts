import { clearTimeout, setTimeout } from 'node:timers';
import { Injectable } from '@nestjs/common';
import { type Time, timeOf } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Database, queued, RestoreGuard } from '../../infra/db';
import { checkInstallation, type Integrity, SelfCheck } from '../../infra/integrity';
import { Scheduler } from '../../infra/jobs';
import { BooksService } from '../../log';
import { OperatorsService } from '../../operators';

type Finding = Integrity & { checkedAt: Time };

const DAY_MS = 86_400_000;
const OVERDUE_MS = 60_000;

/** Compares the program's files with its manifest, at start and daily, and writes the result to each operator's books. */
@Injectable()
export class SelfCheckService {
  private last: Promise<Finding> | undefined;
  private dueAt = Infinity;
  /** The last finding that was written, or is being written, to each operator's books. */
  private readonly recorded = new Map<string, { finding: Finding; written: Promise<void> }>();

  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly books: BooksService,
    private readonly logger: Logger,
    private readonly verdict: SelfCheck,
    scheduler: Scheduler,
    guard: RestoreGuard,
  ) {
    guard.onRewind(() => this.recorded.clear());
    scheduler.every(10_000, 'checking the installation', () =>
      Promise.all([this.recordForAll(), performance.now() >= this.dueAt && this.check()]),
    );
  }

  /** The last check that has ended. Callers wait only for the first check, because a busy server reads slowly. */
  latest(): Promise<Finding> {
    return (this.last ??= this.examine());
  }

  async check(root?: string): Promise<void> {
    this.last = Promise.resolve(await this.examine(root));
  }

  async recordFor(operatorId: string): Promise<void> {
    const finding = await this.latest();
    const known = this.recorded.get(operatorId);
    if (known?.finding === finding) return known.written;
    const { version, digest, rulesDigest, intact } = finding;
    const written = this.database.transaction(queued(operatorId), async (tx) =>
      this.books.write(tx, operatorId, [
        { type: 'software', at: await tx.now(), version, digest, rulesDigest, intact },
      ]),
    );
    this.recorded.set(operatorId, { finding, written });
    written.catch(() => this.recorded.delete(operatorId));
    return written;
  }

  private async recordForAll(): Promise<void> {
    for (const { id } of await this.operators.getAll()) await this.recordFor(id);
  }

  private async examine(root?: string): Promise<Finding> {
    // A read from a hung disk cannot be cancelled, so it is only reported.
    const alarm = setTimeout(() => this.logger.error({}, 'the self-check is overdue'), OVERDUE_MS);
    const found = await checkInstallation(root).finally(() => clearTimeout(alarm));
    this.verdict.hasPassed = found.intact;
    this.dueAt = performance.now() + DAY_MS;
    if (!found.intact)
      this.logger.error({ damage: found.damage.slice(0, 20) }, 'the installation is damaged');
    return { ...found, checkedAt: timeOf(Date.now()) };
  }
}
