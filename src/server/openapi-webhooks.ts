import { getSchemaPath, type OpenAPIObject } from '@nestjs/swagger';
import { PAYLOADS } from '../webhooks';

/** OpenAPI 3.0 has no `webhooks`, so the payloads go under the extension that its tools read. */
export function describeWebhooks(document: OpenAPIObject): void {
  const webhooks = Object.entries(PAYLOADS).map(([type, { summary, shape }]) => {
    const content = { 'application/json': { schema: { $ref: getSchemaPath(shape) } } };
    const post = {
      operationId: `on${shape.name.replace(/Payload$/, '')}`,
      summary,
      description:
        'The request is signed as Standard Webhooks describes, and may arrive more than once.',
      tags: ['Webhooks'],
      security: [],
      requestBody: { required: true, content },
      responses: {
        200: { description: 'Any 2xx status confirms the event.' },
        410: {
          description: 'The webhook is disabled. After any other status, the event is sent again.',
        },
      },
    };
    return [type, { post }] as const;
  });
  Object.assign(document, { 'x-webhooks': Object.fromEntries(webhooks) });
}
