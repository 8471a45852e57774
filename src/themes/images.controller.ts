import { Controller, Get, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Path } from '../infra/http';
import { matching, slug } from '../infra/validation';
import { ANYONE, Operation } from '../operators';
import { IMAGE_ROUTE } from './images';
import { ImagesService } from './images.service';

const imageHash = matching(/^[0-9a-f]{64}$/, '64 hex digits', '0'.repeat(64));

/** A URL holds the hash of its image. The policy keeps a file harmless even if a browser opens it as a page. */
const HEADERS = {
  'Cache-Control': 'public, max-age=31536000, immutable',
  'Content-Security-Policy': "default-src 'none'; sandbox",
  'Cross-Origin-Resource-Policy': 'cross-origin',
  'Access-Control-Allow-Origin': '*',
};

/** Like the pages' own files, images need no key and are not in the OpenAPI document. */
@ApiExcludeController()
@Controller(IMAGE_ROUTE)
export class ImagesController {
  constructor(private readonly images: ImagesService) {}

  @Operation({ id: 'getThemeImage', summary: 'Read a theme’s image', access: ANYONE })
  @Get(':operatorId/:hash')
  async get(
    @Path('operatorId', slug('acme'), 'The operator.') operatorId: string,
    @Path('hash', imageHash, 'The image’s SHA-256.') hash: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const { mediaType, bytes } = await this.images.get({ operatorId, hash });
    void reply.headers(HEADERS).type(mediaType);
    return bytes;
  }
}
