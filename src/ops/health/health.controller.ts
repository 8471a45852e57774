import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Out } from '../../infra/http';
import { flag, list, object, oneOfGrowing, text } from '../../infra/validation';
import { ANYONE, Operation } from '../../operators';
import { HEALTH_CHECKS, ReadinessService } from './readiness.service';

class HealthCheck {
  @Out(oneOfGrowing(HEALTH_CHECKS), 'What was checked.') name!: string;
  @Out(flag, 'Whether it holds.') ok!: boolean;
  @Out(text('It takes writes.'), 'What was found.') detail!: string;
}

class Health {
  @Out(oneOfGrowing(['ok', 'degraded']), '`degraded` still serves, but needs a person.')
  status!: string;
  @Out(list(object(HealthCheck)), 'What that rests on.') checks!: HealthCheck[];
}

@ApiTags('Health')
@Controller('health')
export class HealthController {
  constructor(private readonly readiness: ReadinessService) {}

  @Operation({
    id: 'checkLive',
    summary: 'See that the process answers',
    access: ANYONE,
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
      'It is 503, within two seconds, while the database takes no writes. An edited log, and sealing or timeouts that have stalled, are reported but take no server out of service.',
    access: ANYONE,
    returns: Health,
  })
  @Get('ready')
  async ready(): Promise<Health> {
    const checks = await this.readiness.check();
    return { status: checks.every(({ ok }) => ok) ? 'ok' : 'degraded', checks };
  }
}
