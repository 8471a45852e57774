import { hash } from 'node:crypto';
import { isBase64 } from 'class-validator';
import { disableTypes, imageSize, types } from 'image-size';
import { invalidField } from '../infra/common';
import type { ThemeImage } from './theme.entity';

export const IMAGE_FIELDS = ['logo', 'cardBack'] as const;
export const IMAGE_ROUTE = 'theme-images';

const MAX_KIB = 256;
const MAX_SIDE = 2048;
export const IMAGE_LIMITS = `a PNG, WebP or JPEG of up to ${MAX_KIB} KiB and ${MAX_SIDE} × ${MAX_SIDE} pixels`;

const MEDIA_TYPES: Record<string, string | undefined> = {
  png: 'image/png',
  webp: 'image/webp',
  jpg: 'image/jpeg',
};

// Other formats are refused before they are parsed.
disableTypes(types.filter((type) => !MEDIA_TYPES[type]));

const IMAGE_URL = new RegExp(`/${IMAGE_ROUTE}/[^/]+/([0-9a-f]{64})$`);

/** Only the end of the URL counts, so a stored image is still found after the server's address changes. */
export const hashInUrl = (given: string): string | undefined => IMAGE_URL.exec(given)?.[1];

function measure(bytes: Buffer) {
  try {
    return imageSize(bytes);
  } catch {
    return null;
  }
}

/** Takes base64, with or without line breaks and the prefix of a data URL. Only the bytes decide the type. */
export function readImage(field: string, given: string): Omit<ThemeImage, 'operatorId'> {
  const refusal = (fault: string) => invalidField(field, `must be ${IMAGE_LIMITS}, but ${fault}`);
  const encoded = given.replace(/^data:[\w/+.-]*;base64,/, '').replace(/\s/g, '');
  if (!isBase64(encoded))
    throw invalidField(field, 'must be a file in base64, or the URL of a theme’s image');
  const bytes = Buffer.from(encoded, 'base64');
  if (bytes.length > MAX_KIB * 1024) throw refusal(`it has ${Math.ceil(bytes.length / 1024)} KiB`);
  const { type = '', width = 0, height = 0 } = measure(bytes) ?? {};
  const mediaType = MEDIA_TYPES[type];
  if (!mediaType) throw refusal('it is none of those');
  if (![width, height].every((side) => side >= 1 && side <= MAX_SIDE))
    throw refusal(`it has ${width} × ${height} pixels`);
  return { hash: hash('sha256', bytes), mediaType, bytes: bytes.toString('hex') };
}
