import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { Database, only, sql, Standby } from '../../infra/db';
import { handleInTurn, MAX_STALL_MS } from '../../infra/http';
import { StreamsService } from '../../sessions';
import { SelfCheckService } from '../self-check/self-check.service';
import { readInTime } from './gauges';
import { DATABASE_GAUGES } from './health.repository';
import { OperatorMetricsService } from './operator-metrics.service';
import { WalletMetricsService } from './wallet-metrics.service';

const BUCKETS = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

/** Serves Prometheus metrics on their own port, so that they are never on the public port. */
@Injectable()
export class MetricsService implements OnModuleDestroy {
  private readonly registry = new Registry();
  private server: Server | undefined;

  constructor(
    private readonly database: Database,
    private readonly standby: Standby,
    private readonly operators: OperatorMetricsService,
    private readonly streams: StreamsService,
    private readonly integrity: SelfCheckService,
    private readonly wallets: WalletMetricsService,
  ) {}

  /** Returns the metrics' server, which is not listening yet. */
  watch(fastify: FastifyInstance): Server {
    collectDefaultMetrics({ register: this.registry });
    this.timeRequests(fastify);
    this.countHeavyReads();
    this.addGauges();
    this.operators.addTo(this.registry);
    this.wallets.addTo(this.registry);
    this.server = createServer((request, response) =>
      handleInTurn(request, response, () => this.answer(request, response)),
    ).setTimeout(MAX_STALL_MS);
    return this.server;
  }

  onModuleDestroy(): void {
    this.server?.close().closeAllConnections();
  }

  private answer(request: IncomingMessage, response: ServerResponse): void {
    if (request.url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
    this.registry.metrics().then(
      (text) => response.writeHead(200, { 'Content-Type': this.registry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  }

  private timeRequests(fastify: FastifyInstance): void {
    const latency = new Histogram({
      name: 'ventuno_request_seconds',
      help: 'Time to answer a request',
      labelNames: ['method', 'route', 'status'],
      buckets: BUCKETS,
      registers: [this.registry],
    });
    // `rate()` cannot see a series go from absent to 1, so an alert would miss the first errors.
    fastify.addHook('onRoute', ({ method: methods, url: route }) => {
      for (const method of [methods].flat()) {
        if (method === 'HEAD' && !route.startsWith('/health/')) continue;
        for (const status of [500, 503]) latency.zero({ method, route, status });
      }
    });
    fastify.addHook('onResponse', ({ method, routeOptions }, reply, next) => {
      latency.observe(
        { method, route: routeOptions.url ?? '', status: reply.statusCode },
        reply.elapsedTime / 1000,
      );
      next();
    });
  }

  private countHeavyReads(): void {
    const counter: Counter = new Counter({
      name: 'ventuno_heavy_reads_total',
      help: 'Reads for searches, reports and exports',
      labelNames: ['source'],
      registers: [this.registry],
      collect: () => {
        counter.reset();
        for (const [source, count] of Object.entries(this.standby.reads))
          counter.inc({ source }, count);
      },
    });
  }

  private addGauges(): void {
    const { pool } = this.database;
    this.gauge('pool_size', 'The most database connections allowed', () => pool.options.max);
    this.gauge('pool_connections', 'Open database connections', () => pool.totalCount);
    this.gauge('pool_idle_connections', 'Open connections not in use', () => pool.idleCount);
    this.gauge('backlog', 'Requests waiting for the database', () => this.database.backlog);
    this.gauge('streams', 'Open event streams', () => this.streams.all.length);

    const countDamage = async () => (await this.integrity.latest()).damage.length;
    this.gauge('damaged_files', 'Faults that this server’s last self-check found', countDamage);
    for (const [name, [help, value]] of Object.entries(DATABASE_GAUGES)) {
      const statement = sql<{ value: number }>`SELECT coalesce((${value}), 0)::float8 AS value`;
      this.gauge(name, help, async () => only(await this.database.rows(statement)).value);
    }
  }

  private gauge(name: string, help: string, read: () => number | Promise<number>): void {
    const gauge: Gauge = new Gauge({
      name: `ventuno_${name}`,
      help,
      registers: [this.registry],
      collect: async () => gauge.set(await readInTime(read(), NaN)),
    });
  }
}
