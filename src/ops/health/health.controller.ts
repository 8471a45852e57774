import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Out } from '../../infra/http';
import { flag, list, object, oneOfGrowing, text } from '../../infra/validation';
import { ANYONE, Operation } from '../../operators';
import { HEALTH_DETAILS, ReadinessService } from './readiness.service';

class HealthCheck {
  @Out(oneOfGrowing(['database', ...Object.keys(HEALTH_DETAILS)]), 'What was checked.')
  name!: string;
  @Out(flag, 'Whether the check passed.') ok!: boolean;
  @Out(text('It takes writes.'), 'What was found.') detail!: string;
}

class Health {
  @Out(oneOfGrowing(['ok', 'degraded']), 'A `degraded` server still serves, but needs attention.')
  status!: string;
  @Out(list(object(HealthCheck)), 'The checks that give the status.') checks!: HealthCheck[];
}

@ApiTags('Health')
@Controller('health')
export class HealthController {
  constructor(private readonly readiness: ReadinessService) {}

  @Operation({
    id: 'checkLive',
    summary: 'Check that the process answers',
    access: ANYONE,
    returns: Health,
  })
  @Get('live')
  live(): Health {
    return { status: 'ok', checks: [] };
  }

  @Operation({
    id: 'checkReady',
    summary: 'Check that the server can deal',
    description:
      'The answer is 503 while the database takes no writes, or play is halted. Other faults, such as an edited log, give 200 with the status `degraded`.',
    access: ANYONE,
    returns: Health,
  })
  @Get('ready')
  async ready(): Promise<Health> {
    const checks = await this.readiness.check();
    return { status: checks.every(({ ok }) => ok) ? 'ok' : 'degraded', checks };
  }
}
