import type { OpenAPIObject } from '@nestjs/swagger';
import { groupBy, invalidField, Refusal, type RefusalCode, REFUSALS } from '../infra/common';
import { PROBLEM_JSON, problemOf } from '../infra/http';
import { operationsOf } from './openapi-operations';

/** Gives each code one example, and moves the responses that several operations share to `components`. */
export function shareRefusals(document: OpenAPIObject): void {
  const uses = operationsOf(document)
    .flatMap(({ responses }) =>
      Object.entries(responses).map(([status, { content }]) => ({
        responses,
        status,
        codes: Object.keys(content?.[PROBLEM_JSON]?.examples ?? {}) as RefusalCode[],
      })),
    )
    .filter(({ codes }) => codes.length > 0);
  const shared: Record<string, unknown> = {};
  for (const [name, alike] of groupBy(uses, ({ codes }) => nameOf(codes))) {
    if (alike.length === 1) continue;
    for (const { responses, status } of alike) {
      shared[name] = responses[status];
      responses[status] = { $ref: `#/components/responses/${name}` };
    }
  }
  const codes = uses.flatMap((use) => use.codes);
  const examples = Object.fromEntries(codes.map((code) => [code, exampleOf(code)]));
  Object.assign((document.components ??= {}), { responses: shared, examples });
}

/** Such as `ForbiddenOrPlayerBlocked`. */
const nameOf = (codes: RefusalCode[]): string =>
  codes.join('_or_').replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

function exampleOf(code: RefusalCode) {
  const refusal =
    code === 'invalid_request'
      ? invalidField('bets[0].amount', 'must be a whole number from 1 to 1000000000000')
      : new Refusal(code, `${REFUSALS[code][1]}.`);
  return { summary: code, value: problemOf(refusal, '5c0e6f0e-1d0b-4b53-a1f2-7f0c2d9e8b34') };
}
