import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { DynamicModule, NestApplicationOptions } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { FastifyAdapter, NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { UsageError } from '../infra/common';
import type { Logger, Settings } from '../infra/config';
import { openStorage } from '../infra/db';
import { createAdapter, ProblemFilter, ValidationPipe } from '../infra/http';
import { Scheduler } from '../infra/jobs';
import { MetricsService, SelfCheckService } from '../ops';
import { AppModule } from './app.module';
import { type DemoKeys, DemoService } from './demo.service';
import { serveApiDocs } from './docs-page';
import { servePages } from './pages';
import { SCHEMA } from './schema';

export interface Server {
  app: NestFastifyApplication;
  demoKeys: DemoKeys | null;
  /** Finishes the requests under way, and then closes the database. */
  stop(): Promise<void>;
}

type AppFactory = (
  module: DynamicModule,
  adapter: FastifyAdapter,
  options: NestApplicationOptions,
) => Promise<NestFastifyApplication>;

const DRAIN_MS = 15_000;

/** Tests pass a `create` that goes through Nest's testing module. */
export async function startServer(
  settings: Settings,
  logger: Logger,
  create: AppFactory = (module, adapter, options) => NestFactory.create(module, adapter, options),
): Promise<Server> {
  const storage = await openStorage(settings, SCHEMA);
  const problems = new ProblemFilter(logger);
  const adapter = createAdapter(storage.database, logger, problems);
  const fastify = adapter.getInstance<FastifyInstance>();
  const app = await create(AppModule.with(settings, storage, logger), adapter, {
    logger: false,
    bodyParser: false,
    abortOnError: false,
  });
  const stop = async () => {
    await drain(fastify.server, app.close());
    await storage.guard.stop();
    await storage.close();
  };

  try {
    await storage.guard.start(logger);
    app.useGlobalFilters(problems).useGlobalPipes(new ValidationPipe());
    serveApiDocs(app);
    servePages(fastify);
    // Readiness and `haltOnFault` need the self-check's verdict before the first request.
    await app.get(SelfCheckService).latest();
    const demoKeys = settings.demo ? await app.get(DemoService).prepare() : null;
    const { host, port, metricsHost, metricsPort } = settings;
    if (metricsPort) {
      const metrics = app.get(MetricsService).watch(fastify).listen(metricsPort, metricsHost);
      await once(metrics, 'listening').catch(
        cannotListen(metricsHost, metricsPort, 'VENTUNO_METRICS_'),
      );
    }
    await app.init();
    await app.listen(port, host).catch(cannotListen(host, port));
    settings.listeningOn((fastify.server.address() as AddressInfo).port);
    for (const warning of storage.warnings) logger.warn({}, warning);
    app.get(Scheduler).start();
    return { app, demoKeys, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A kept-alive connection would hold a closing server open after its last request. */
async function drain(http: HttpServer, closing: Promise<void>): Promise<void> {
  const sweep = setInterval(() => http.closeIdleConnections(), 50);
  const limit = setTimeout(() => http.closeAllConnections(), DRAIN_MS);
  await closing.finally(() => {
    clearInterval(sweep);
    clearTimeout(limit);
  });
}

const cannotListen =
  (host: string, port: number, prefix = '') =>
  ({ code, message }: NodeJS.ErrnoException): never => {
    throw new UsageError(
      code === 'EADDRINUSE'
        ? `Port ${port} is already in use: stop what uses it, or set ${prefix}PORT.`
        : `Cannot listen on ${host}:${port} (${prefix}HOST and ${prefix}PORT): ${message}.`,
    );
  };
