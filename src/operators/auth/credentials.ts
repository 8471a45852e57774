import { hash, randomBytes } from 'node:crypto';

/** The prefix says where to look a credential up, and lets secret scanners recognise one. */
export const PREFIXES = { key: 'vk_', token: 'vs_', link: 'vl_' } as const;

export const newCredential = (kind: keyof typeof PREFIXES, bytes = randomBytes(32) as Buffer) =>
  PREFIXES[kind] + bytes.toString('base64url');

/** A credential is 256 random bits, so a fast hash is enough. */
export const hashOf = (credential: string): string => hash('sha256', credential);
