import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

/** A server's `timeout`. Node checks a write's progress this often, so a stall lasts up to twice as long. */
export const MAX_STALL_MS = 60_000;

/** How many pipelined requests may wait on one connection. */
const MAX_WAITING = 32;

const waitingOn = new WeakMap<Socket, number>();

/**
 * Bounds what one connection can hold in memory, and for how long. Node starts all pipelined requests
 * at once and buffers their answers, so here each request waits until the answer before it has been sent.
 */
export function handleInTurn(
  { socket }: IncomingMessage,
  response: ServerResponse,
  handle: () => void,
): void {
  // Without this listener, Node would also close a connection that is only waiting for a slow answer.
  response.on('timeout', () => {
    if (socket.writableLength > 0) socket.destroy();
  });
  if (response.socket) handle();
  else waitForSocket(socket, response, handle);
}

function waitForSocket(socket: Socket, response: ServerResponse, handle: () => void): void {
  const count = (change: number) => waitingOn.set(socket, (waitingOn.get(socket) ?? 0) + change);
  if (waitingOn.get(socket) === MAX_WAITING) return void socket.destroy();
  count(1);
  response.once('socket', () => {
    count(-1);
    // Node is still handing the socket over when it emits this event.
    process.nextTick(() => {
      if (!socket.destroyed) handle();
    });
  });
}
