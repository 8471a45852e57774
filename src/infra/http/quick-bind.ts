import { AsyncResource } from 'node:async_hooks';

/**
 * Fastify binds a function for each body that it reads, and Node then builds two deprecation
 * warnings that are never shown, at 4% of a bet's cost. This is the same binding without them.
 */
export function quickenBinding(): void {
  AsyncResource.prototype.bind = function (
    this: AsyncResource,
    work: () => unknown,
    self?: unknown,
  ) {
    const run = this.runInAsyncScope.bind(this);
    return function (this: unknown, ...args: []) {
      return run(work, self ?? this, ...args);
    };
  } as AsyncResource['bind'];
}
