import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { openStorage, type Storage } from '../platform/database/storage';
import { createLog } from '../platform/log';
import { Settings } from '../platform/settings';
import { AppModule } from './app.module';
import { SCHEMA } from './schema';

/** The server's services on its migrated database, with no HTTP and no background work. */
export async function withServices<T>(
  work: (app: INestApplicationContext, storage: Storage) => Promise<T>,
): Promise<T> {
  const settings = new Settings();
  const storage = await openStorage(settings, SCHEMA);
  try {
    const module = AppModule.with(settings, storage, createLog('silent'));
    const app = await NestFactory.createApplicationContext(module, {
      logger: false,
      abortOnError: false,
    });
    return await work(app, storage).finally(() => app.close());
  } finally {
    await storage.close();
  }
}
