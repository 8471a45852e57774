import type { OpenAPIObject } from '@nestjs/swagger';
import { invalidField, Refusal, type RefusalCode, REFUSALS } from '../infra/common';
import { PROBLEM_JSON, problemOf } from '../infra/http';

interface Response {
  $ref?: string;
  description?: string;
  content?: Record<string, { examples?: Record<string, unknown> }>;
}

/** One operation's response for one status, and the codes that it lists. */
interface Use {
  responses: Record<string, Response>;
  status: string;
  codes: RefusalCode[];
}

/** Gives each code one example, and moves the responses that operations repeat to `components`. */
export function shareRefusals(document: OpenAPIObject): void {
  const uses = usesIn(document);
  const shared: Record<string, Response | undefined> = {};
  for (const { responses, status, codes } of uses) {
    const name = nameOf(codes);
    if (uses.filter((use) => nameOf(use.codes) === name).length === 1) continue;
    shared[name] = responses[status];
    responses[status] = { $ref: `#/components/responses/${name}` };
  }
  const examples = uses.flatMap(({ codes }) =>
    codes.map((code) => [code, exampleOf(code)] as const),
  );
  Object.assign((document.components ??= {}), {
    responses: shared,
    examples: Object.fromEntries(examples),
  });
}

const usesIn = ({ paths }: OpenAPIObject): Use[] =>
  Object.values(paths)
    .flatMap((methods) => Object.values(methods) as Pick<Use, 'responses'>[])
    .flatMap(({ responses }) =>
      Object.entries(responses).map(([status, { content }]) => ({
        responses,
        status,
        codes: Object.keys(content?.[PROBLEM_JSON]?.examples ?? {}) as RefusalCode[],
      })),
    )
    .filter(({ codes }) => codes.length > 0);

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
