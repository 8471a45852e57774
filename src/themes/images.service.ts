import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { found } from '../infra/common';
import { Database, sql } from '../infra/db';
import type { ThemeImage } from './theme.entity';

type ImageKey = Pick<ThemeImage, 'operatorId' | 'hash'>;

interface ImageFile {
  mediaType: string;
  bytes: Buffer;
}

/** Reads images for browsers. An image never changes, so the database is asked for it at most once a minute. */
@Injectable()
export class ImagesService {
  private readonly cache = new LRUCache<string, ImageFile, ImageKey>({
    maxSize: 16 * 2 ** 20,
    sizeCalculation: ({ bytes }) => bytes.length,
    ttl: 60_000,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.load(context),
  });

  constructor(private readonly database: Database) {}

  async get(key: ImageKey): Promise<ImageFile> {
    const image = await this.cache.fetch(`${key.operatorId}/${key.hash}`, { context: key });
    return found(image, 'such image');
  }

  private async load({ operatorId, hash }: ImageKey): Promise<ImageFile | undefined> {
    const [image] = await this.database.rows(sql<ThemeImage>`
      SELECT * FROM theme_images WHERE operator_id = ${operatorId} AND hash = ${hash}`);
    return image && { mediaType: image.mediaType, bytes: Buffer.from(image.bytes, 'hex') };
  }
}
