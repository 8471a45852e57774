import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ANYONE, Operation } from '../access/operation';
import { SealedLog } from '../audit/log/sealed-log';
import { Out } from '../platform/http/fields';
import { flag, list, object, oneOfGrowing, text } from '../platform/http/kinds';

class HealthCheck {
  @Out(oneOfGrowing(['database', 'log']), 'What was checked.') name!: string;
  @Out(flag, 'Whether it holds.') ok!: boolean;
  @Out(text('It answers.'), 'What was found.') detail!: string;
}

class Health {
  @Out(oneOfGrowing(['ok', 'degraded']), '`degraded` still serves, but needs a person.')
  status!: string;
  @Out(list(object(HealthCheck)), 'What that rests on.') checks!: HealthCheck[];
}

@ApiTags('Health')
@Controller('health')
export class HealthController {
  constructor(private readonly log: SealedLog) {}

  @Operation({
    id: 'checkLive',
    summary: 'See that the process answers',
    callers: ANYONE,
    returns: Health,
  })
  @Get('live')
  live(): Health {
    return { status: 'ok', checks: [] };
  }

  @Operation({
    id: 'checkReady',
    summary: 'See that the server can deal',
    description:
      'It is 503 while the database is away. An edited log is reported, but takes no server out of service.',
    callers: ANYONE,
    returns: Health,
  })
  @Get('ready')
  async ready(): Promise<Health> {
    const ok = (await this.log.faults()) === 0;
    const detail = ok
      ? 'The sealer has refused nothing.'
      : 'The sealer found edited data and has not signed it.';
    return {
      status: ok ? 'ok' : 'degraded',
      checks: [
        { name: 'database', ok: true, detail: 'It answers.' },
        { name: 'log', ok, detail },
      ],
    };
  }
}
