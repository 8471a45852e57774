import type { OpenAPIObject } from '@nestjs/swagger';

type Content = Record<string, { example?: object; examples?: object }>;

/** The parts of an operation that are changed after Nest has written the document. */
export interface DocumentedOperation {
  operationId: string;
  tags: string[];
  parameters: { name: string; required: boolean; schema: Record<string, unknown> }[];
  requestBody?: { content: Content };
  responses: Record<string, { $ref?: string; content?: Content }>;
}

export const operationsOf = ({ paths }: OpenAPIObject): DocumentedOperation[] =>
  Object.values(paths).flatMap((methods) => Object.values(methods) as DocumentedOperation[]);
