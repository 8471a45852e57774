import { Controller, Get } from '@nestjs/common';
import { ApiSchema, ApiTags } from '@nestjs/swagger';
import { Out } from '../../infra/http';
import { flag, text, time } from '../../infra/validation';
import { ANYONE, Operation } from '../../operators';
import { hex32 } from '../../rounds';
import { SelfCheckService } from './self-check.service';

@ApiSchema({ name: 'Integrity' })
class IntegrityView {
  @Out(flag, 'Every file is as the build’s manifest has it.') intact!: boolean;
  @Out(text('1.1.0'), 'The manifest’s version; empty if it is missing.') version!: string;
  @Out(hex32, 'Of all the program’s own files, as they were found.') digest!: string;
  @Out(hex32, 'Of the rules and the shuffle alone.') rulesDigest!: string;
  @Out(time, 'At the server’s start, or its last daily check.') checkedAt!: string;
}

@ApiTags('Evidence')
@Controller('integrity')
export class IntegrityController {
  constructor(private readonly integrity: SelfCheckService) {}

  @Operation({
    id: 'getIntegrity',
    summary: 'Read this server’s last check of its own files',
    description: 'It finds damage. A dishonest host can make it say anything.',
    access: ANYONE,
    returns: IntegrityView,
  })
  @Get()
  async get(): Promise<IntegrityView> {
    const { intact, version, digest, rulesDigest, checkedAt } = await this.integrity.latest();
    return { intact, version, digest, rulesDigest, checkedAt };
  }
}
