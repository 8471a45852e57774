import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { packageVersion } from '../infra/common';
import { SECURITY_SCHEMES } from '../operators';
import { addExamples } from './openapi-examples';
import { allowAddedFields, completeNullables } from './openapi-generators';
import { keepParameterOrder, orderPaths } from './openapi-order';
import { shareRefusals } from './openapi-refusals';
import { describeWebhooks } from './openapi-webhooks';

const DESCRIPTION = `A blackjack game server. An operator funds a player and opens a session. The player's front-end bets and plays. An auditor replays the round.

Money is an integer in minor units. Errors are RFC 9457 problem documents with a \`code\`. Each operation lists its codes. A fault in the server is a 500 with \`internal_error\`. Responses may gain fields and values. An optional field sent as null counts as absent.

On the demo, the examples work from top to bottom. First press Authorize, and give the operator key that the server printed. This page then uses the token of each session that you open. It replaces \`{{$guid}}\` with a new \`Idempotency-Key\`, and \`NEW-RANDOM-VALUE\` with a random client seed. It replaces the example id with the id of the last round, session, key or exclusion that you made.

A decision or a void needs an open round, so bet again if your round has ended. A finish also needs an idle round. The demo has no operator's wallet, so it has no wallet call to retry or resolve. The demo has no partner, and allows no host for a webhook.`;

const TAGS = {
  Games: 'Rule sets and their exact returns.',
  Tables:
    'Tables, and the operator’s own currencies. A table is a game with a currency, limits and timers.',
  Themes: 'A casino’s name, logo, colours and links, for the built-in table.',
  Wallet: 'Balances, transfers, and calls to an operator’s own wallet.',
  Sessions: 'A player at a table.',
  Rounds: 'Betting and playing.',
  Sandbox: 'Chosen cards. Only `ventuno sandbox` has these routes.',
  Protection: 'Exclusions, limits, the operator’s policy and closing.',
  Promotions: 'Free chips.',
  Languages: 'The sentences of the built-in table.',
  Audit: 'Records, replay, the ledger and changes.',
  Evidence: 'The sealed log, its proofs and exports.',
  Reports: 'Revenue, reconciliation and actual returns.',
  Keys: 'An operator’s keys and their scopes.',
  Webhooks: 'Events that the server sends to an operator. `x-webhooks` lists their payloads.',
  Partners: 'A partner’s operators, and their wallets and witnesses.',
  Health: 'For load balancers.',
};

export function describeApi(app: INestApplication): OpenAPIObject {
  const builder = new DocumentBuilder()
    .setOpenAPIVersion('3.0.3')
    .setTitle('Ventuno')
    .setDescription(DESCRIPTION)
    .setVersion(packageVersion())
    .addServer('/', 'The server that gave this document.');
  for (const [name, description] of Object.entries(TAGS)) builder.addTag(name, description);
  for (const [name, label] of Object.entries(SECURITY_SCHEMES)) {
    builder.addSecurity(name, { type: 'http', scheme: 'bearer', description: `Send ${label}.` });
  }
  const document = SwaggerModule.createDocument(app, builder.build(), {
    autoTagControllers: false,
  });
  describeWebhooks(document);
  completeNullables(document);
  allowAddedFields(document);
  keepParameterOrder(document);
  orderPaths(document);
  addExamples(document);
  shareRefusals(document);
  return document;
}
