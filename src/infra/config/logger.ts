import pino from 'pino';

/** One JSON line an entry, on standard output. */
export abstract class Logger {
  abstract info(fields: object, message: string): void;
  abstract warn(fields: object, message: string): void;
  abstract error(fields: object, message: string): void;
}

export function createLogger(level: string): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { error: describeError },
    },
    // Buffered up to a bound, so that a slow reader of the log costs lines and not play or memory.
    pino.destination({ sync: false, minLength: 8192, periodicFlush: 100, maxLength: 16 * 2 ** 20 }),
  );
}

/** Database errors carry their parameters and rows, which must never reach a log. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { message, stack, cause } = error;
  return { message, stack, ...(cause instanceof Error && { cause: cause.message }) };
}
