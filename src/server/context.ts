import type { INestApplicationContext, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { createLogger, Settings } from '../infra/config';
import { openStorage, type Storage } from '../infra/db';
import { AppModule } from './app.module';
import { SCHEMA } from './schema';

/** The server's services on its migrated database, with no HTTP and no background work. */
export async function withServices<T>(
  work: (app: INestApplicationContext, storage: Storage) => Promise<T>,
): Promise<T> {
  const settings = new Settings();
  const storage = await openStorage(settings, SCHEMA, { takesEitherKind: true });
  try {
    const module = AppModule.with(settings, storage, createLogger('silent'));
    const app = await NestFactory.createApplicationContext(module, {
      logger: false,
      abortOnError: false,
    });
    return await work(app, storage).finally(() => app.close());
  } finally {
    await storage.close();
  }
}

export const withService = <Service, T>(
  type: Type<Service>,
  work: (service: Service, app: INestApplicationContext) => Promise<T>,
): Promise<T> => withServices((app) => work(app.get(type), app));
