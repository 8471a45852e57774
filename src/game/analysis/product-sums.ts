/** `weight` times the factors at these places, to be added to the sum of that number. */
export interface Term {
  sum: number;
  weight: number;
  factors: readonly number[];
}

/**
 * Sums of products that are worked out again and again for other factors: the inner loop of an
 * analysis. Products that begin alike share those multiplications.
 */
export class ProductSums {
  /** Product `i` is product `parents[i]` times factor `factors[i]`. Product 0 is 1. */
  private readonly parents = [0];
  private readonly factors = [0];
  private readonly products: Float64Array;
  private readonly sums: { products: number[]; weights: number[] }[];

  constructor(count: number, terms: readonly Term[]) {
    this.sums = Array.from({ length: count }, () => ({ products: [], weights: [] }));
    const places = new Map<string, number>();
    for (const { sum, weight, factors } of terms) {
      const product = factors.reduce((parent, factor) => {
        const key = `${parent} ${factor}`;
        if (!places.has(key)) {
          places.set(key, this.parents.length);
          this.parents.push(parent);
          this.factors.push(factor);
        }
        return places.get(key) as number;
      }, 0);
      this.sums[sum]?.products.push(product);
      this.sums[sum]?.weights.push(weight);
    }
    this.products = new Float64Array(this.parents.length).fill(1);
  }

  at(values: Float64Array): number[] {
    const { parents, factors, products } = this;
    for (let i = 1; i < products.length; i++) {
      products[i] =
        (products[parents[i] as number] as number) * (values[factors[i] as number] as number);
    }
    return this.sums.map(({ products: places, weights }) => {
      let sum = 0;
      for (let i = 0; i < places.length; i++) {
        sum += (weights[i] as number) * (products[places[i] as number] as number);
      }
      return sum;
    });
  }
}
