import { readFile } from 'node:fs/promises';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../infra/common';

const policyWith = (images: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    `img-src ${images}`,
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');

/** A casino frames the table in its own site. Nobody may frame the console, which holds a key, or a round's document. */
const PAGES = {
  play: { 'Content-Security-Policy': policyWith("'self'") },
  round: {
    'Content-Security-Policy': `${policyWith("'self'")}; frame-ancestors 'none'`,
    'X-Robots-Tag': 'noindex',
  },
  console: {
    // The preview of a theme shows files that are not uploaded yet.
    'Content-Security-Policy': `${policyWith("'self' blob:")}; frame-ancestors 'none'`,
    'X-Frame-Options': 'DENY',
  },
};

/** Serves `/play`, `/round` and `/console`. */
export function servePages(fastify: FastifyInstance): void {
  fastify.get('/', (_, reply) => reply.redirect('docs'));

  for (const [name, headers] of Object.entries(PAGES)) {
    fastify.get(`/${name}`, async (_, reply) => {
      const page = await readFile(packagePath('dist/web', `${name}.html`));
      return reply
        .headers({ ...headers, 'Referrer-Policy': 'no-referrer' })
        .type('text/html; charset=utf-8')
        .send(page);
    });
  }

  // An asset's name holds a hash of its content, so it never changes.
  void fastify.register(fastifyStatic, {
    root: packagePath('dist/web/assets'),
    prefix: '/assets/',
    decorateReply: false,
    index: false,
    preCompressed: true,
    immutable: true,
    maxAge: '1y',
  });
}
