import type { FastifyInstance } from 'fastify';

/** Serves `/play` and `/console`. */
export function servePages(fastify: FastifyInstance): void {
  fastify.get('/', (_, reply) => reply.redirect('docs'));
}
