import type { Client } from 'pg';
import type { EntityManager, QueryRunner } from 'typeorm';
import { Pipeline, type Step } from './pipeline';

/** A connection on loan from the pool. */
export class Connection {
  private isLost = false;
  private readonly bytesBefore: number;
  private readonly onError = () => (this.isLost = true);

  constructor(
    private readonly client: Client,
    private readonly runner: QueryRunner,
    /** It may have died unseen. An early sign of life then tells that from a slow statement. */
    readonly isSuspect: boolean,
  ) {
    this.bytesBefore = this.socket.bytesRead;
    client.on('error', this.onError);
  }

  /** TypeORM's view of the open transaction, which it did not begin itself. */
  get entities(): EntityManager {
    return Object.assign(this.runner, { isTransactionActive: true }).manager;
  }

  get isClosed(): boolean {
    return this.isLost || this.socket.destroyed;
  }

  /** Whether Postgres has said anything during this loan. */
  get hasAnswered(): boolean {
    return this.socket.bytesRead > this.bytesBefore;
  }

  send(steps: Step[]): Promise<unknown[][]> {
    return this.client.query(new Pipeline(steps, this.isSuspect && !this.hasAnswered)).results;
  }

  async rollBack(): Promise<void> {
    if (!this.isClosed) await this.client.query('ROLLBACK').catch(() => this.close());
  }

  /** It destroys the socket, because an orderly close would wait for a peer that may never answer. */
  close(): void {
    void this.client.end();
    this.socket.destroy();
  }

  release(): Promise<void> {
    this.client.off('error', this.onError);
    return this.runner.release();
  }

  private get socket() {
    return this.client.connection.stream as Client['connection']['stream'] & { bytesRead: number };
  }
}
