/**
 * Runs `work` on up to `concurrency` inputs at once, and gives the results in the order of the inputs.
 * An error waits for its turn too. `Readable.map` is not used, because an error would drop the results before it.
 */
export async function* inOrder<Input, Result>(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  concurrency: number,
  work: (input: Input) => Promise<Result>,
): AsyncGenerator<Result, void> {
  const waiting: Promise<Result>[] = [];
  for await (const input of inputs) {
    const result = work(input);
    result.catch(() => undefined);
    waiting.push(result);
    if (waiting.length >= concurrency) yield await (waiting.shift() as Promise<Result>);
  }
  for (const result of waiting) yield await result;
}
