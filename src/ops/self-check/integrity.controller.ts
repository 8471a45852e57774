import { Controller, Get } from '@nestjs/common';
import { ApiSchema, ApiTags } from '@nestjs/swagger';
import { Out, toDto } from '../../infra/http';
import { flag, text, time } from '../../infra/validation';
import { ANYONE, Operation } from '../../operators';
import { hex32 } from '../../rounds';
import { SelfCheckService } from './self-check.service';

@ApiSchema({ name: 'Integrity' })
class IntegrityView {
  @Out(flag, 'Every file matches the build’s manifest.') intact!: boolean;
  @Out(text('2.0.0'), 'The manifest’s version. Empty if the manifest is missing.') version!: string;
  @Out(hex32, 'The digest of all the program’s own files, as they were found.') digest!: string;
  @Out(hex32, 'The digest of only the rules and the shuffle.') rulesDigest!: string;
  @Out(time, 'The time of the last check. A server repeats the check while it runs.')
  checkedAt!: string;
}

@ApiTags('Evidence')
@Controller('integrity')
export class IntegrityController {
  constructor(private readonly integrity: SelfCheckService) {}

  @Operation({
    id: 'getIntegrity',
    summary: 'Read this server’s last check of its own files',
    description: 'The check finds accidental damage. A dishonest host can fake the result.',
    access: ANYONE,
    returns: IntegrityView,
  })
  @Get()
  async get(): Promise<IntegrityView> {
    return toDto(IntegrityView, await this.integrity.latest());
  }
}
