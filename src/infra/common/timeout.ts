/** Gives `fallback` if `work` has not ended in time. The work itself goes on. */
export function withTimeout<Value, Fallback>(
  work: Value | Promise<Value>,
  ms: number,
  fallback: Fallback,
): Promise<Value | Fallback> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<Fallback>((resolve) => (timer = setTimeout(resolve, ms, fallback)));
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
