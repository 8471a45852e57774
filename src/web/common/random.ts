import { toHex } from '../../game/fairness';

export const randomHex = (): string => toHex(crypto.getRandomValues(new Uint8Array(16)));
