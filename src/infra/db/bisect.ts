import { Refusal } from '../common';

/**
 * Runs many items as one. If that fails it halves them, until the item at fault stands `alone` and
 * the others have had their turn. An outage is no item's fault, and is thrown.
 */
export async function runBisecting<Item, Result>(
  items: Item[],
  run: (items: Item[]) => Promise<Result[]>,
  alone: (item: Item, error: unknown) => unknown,
): Promise<Result[]> {
  try {
    return items.length > 0 ? await run(items) : [];
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (items.length === 1) {
      await alone(items[0] as Item, error);
      return [];
    }
    const half = items.length >> 1;
    const first = await runBisecting(items.slice(0, half), run, alone);
    return [...first, ...(await runBisecting(items.slice(half), run, alone))];
  }
}
