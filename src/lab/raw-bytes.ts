import { availableParallelism } from 'node:os';
import { inOrder, TASKS_PER_THREAD } from '../infra/common';
import { rawChunk } from './samples';
import { startThreads } from './threads';

const CHUNK_BYTES = 256 * 1024;

/** This many bytes are made sooner than threads can start. */
const BYTES_BEFORE_THREADS = 16 * CHUNK_BYTES;

/** Gives `count` of the shuffle's raw bytes. `count` may be infinite. */
export async function* rawBytes(count: number): AsyncGenerator<Uint8Array> {
  for (const length of chunkLengths(Math.min(count, BYTES_BEFORE_THREADS))) yield rawChunk(length);
  if (count <= BYTES_BEFORE_THREADS) return;
  const cores = availableParallelism();
  const threads = await startThreads(cores);
  try {
    const lengths = chunkLengths(count - BYTES_BEFORE_THREADS);
    yield* inOrder(lengths, cores * TASKS_PER_THREAD, (length) => threads.run('rawChunk', length));
  } finally {
    await threads.close();
  }
}

function* chunkLengths(count: number): Generator<number> {
  for (let left = count; left > 0; left -= CHUNK_BYTES) yield Math.min(left, CHUNK_BYTES);
}
