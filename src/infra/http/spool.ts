import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '../common';
import { sizedStreams } from './download';

/** nginx waits 60 seconds for an answer by default, and the refusal should reach the caller. */
const MAX_SPOOL_SECONDS = 45;

/** A proxy names in `Via` the protocol in which it received the request. */
const VIA_HTTP_10 = /(^|,)\s*(HTTP\/)?1\.0\s/i;

const crossesHttp10 = ({ raw, headers }: FastifyRequest): boolean =>
  raw.httpVersion === '1.0' || VIA_HTTP_10.test(headers.via ?? '');

/**
 * HTTP/1.0 has no chunks, so a body of unknown length ends when its connection closes, and a broken
 * download looks complete. Such a body is first saved to a temporary file, and then sent with its length.
 */
export function spoolForHttp10(fastify: FastifyInstance): void {
  fastify.addHook('onSend', (request, reply, body, done) => {
    const isStreamed =
      body instanceof Readable && request.method !== 'HEAD' && reply.statusCode === 200;
    if (isStreamed && !reply.hasHeader('Content-Length') && crossesHttp10(request))
      spool(body, reply).then((file) => done(null, file), done);
    else done(null, body);
  });
}

async function spool(body: Readable, reply: FastifyReply): Promise<Readable> {
  const path = join(tmpdir(), `ventuno-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  try {
    // The open file outlives its name, so not even a crash leaves players' data behind.
    await unlink(path);
    for await (const part of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      await file.appendFile(part);
      if (reply.elapsedTime <= MAX_SPOOL_SECONDS * 1000) continue;
      if (!sizedStreams.has(body)) throw tooLong();
      return Readable.from(concatenate(file.createReadStream({ start: 0 }), body));
    }
    void reply.header('Content-Length', (await file.stat()).size);
    return file.createReadStream({ start: 0 });
  } catch (error) {
    body.destroy();
    await file.close();
    throw error;
  }
}

async function* concatenate(...streams: Readable[]): AsyncGenerator<Buffer> {
  for (const stream of streams) yield* stream as AsyncIterable<Buffer>;
}

const tooLong = () =>
  new Refusal(
    'invalid_request',
    `Over HTTP/1.0 a download must be ready within ${MAX_SPOOL_SECONDS} seconds. Ask for less, or make each proxy use HTTP/1.1: in nginx, set "proxy_http_version 1.1".`,
  );
