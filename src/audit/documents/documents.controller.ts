import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ANYONE, Caller, type KeyCaller, Operation } from '../../operators';
import { RoundId } from '../../rounds';
import { NewRoundLink, RoundDocument, RoundDocumentRequest, RoundLink } from './document.dto';
import { DocumentsService } from './documents.service';
import { RoundLinksService } from './round-links.service';

@ApiTags('Audit')
@Controller()
export class DocumentsController {
  constructor(
    private readonly links: RoundLinksService,
    private readonly documents: DocumentsService,
  ) {}

  @Operation({
    id: 'createRoundLink',
    summary: 'Make a link to one player’s document of an ended round',
    description:
      'The link needs no key. It stops working when it expires, or when this key is revoked.',
    access: { scope: 'rounds' },
    status: 201,
    returns: RoundLink,
    refusals: ['not_found', 'round_in_progress'],
  })
  @Post('rounds/:roundId/links')
  createLink(
    @Caller() caller: KeyCaller,
    @RoundId() roundId: string,
    @Body() request: NewRoundLink,
  ) {
    return this.links.create(caller, roundId, request);
  }

  @Operation({
    id: 'readRoundDocument',
    summary: 'Read the document that a round’s link leads to',
    description: 'This changes nothing. The token is in the body, so that no proxy logs the token.',
    access: ANYONE,
    returns: RoundDocument,
    refusals: ['not_found', 'link_expired', 'round_in_progress', 'rate_limited'],
  })
  @Post('round-document')
  async read(@Body() { token, locale }: RoundDocumentRequest) {
    return this.documents.build(await this.links.open(token), locale);
  }
}
