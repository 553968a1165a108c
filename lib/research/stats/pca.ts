// Principal components of a few vectors with very many keys. They come from the vectors' inner products, so the cost
// depends on how many vectors there are and not on their length.
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { mean, range } from "../../stats/descriptive.ts";

/**
 * Given the inner product of every pair of vectors, gives the vectors' coordinates on each of the first `count`
 * principal components. A component's sign is arbitrary, and those beyond the data's rank are zero.
 */
export function principalComponents(products: readonly (readonly number[])[], count: number): number[][] {
  const rowMeans = products.map(mean);
  const overall = mean(rowMeans);
  const centred = products.map((row, i) =>
    row.map((product, j) => product - (rowMeans[i] ?? 0) - (rowMeans[j] ?? 0) + overall),
  );
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(new Matrix(centred), {
    assumeSymmetric: true,
  });
  return range(count).map((rank) => {
    // Eigenvalues come in rising order.
    const column = products.length - 1 - rank;
    const eigenvalue = realEigenvalues[column] ?? 0;
    if (eigenvalue < 1e-9) return products.map(() => 0);
    return eigenvectorMatrix.getColumn(column).map((value) => value * Math.sqrt(eigenvalue));
  });
}
