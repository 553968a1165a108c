// How well a restored collection matches the original (Meneses 2016, section 5.2).
import { mean } from "../../stats/descriptive.ts";
import { cosine, type SparseVector } from "../../stats/sparse.ts";

/** One place in a collection. `after` is absent where the page was not replaced. */
export type Restored = Readonly<{ before: SparseVector; after?: SparseVector }>;

/**
 * The quadratic mean of the differences between two matrices: the cosine of every pair of pages, before and after.
 * 0 means that each replacement stands to the rest exactly as its original did.
 */
export function restorationError(places: readonly Restored[]): number {
  const squares = places.flatMap((a, row) =>
    places.map((b, column) => {
      if (row === column || !(a.after || b.after)) return 0;
      return (cosine(a.before, b.before) - cosine(a.after ?? a.before, b.after ?? b.before)) ** 2;
    }),
  );
  return Math.sqrt(mean(squares));
}
