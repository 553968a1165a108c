// A linear support vector machine over sparse vectors, by dual coordinate descent (Hsieh et al. 2008).
// A pass costs as much as reading the data once, where a kernel machine needs every pair of examples.
import { clamp } from "../../../stats/descriptive.ts";
import { seededRandom, shuffled } from "../../../stats/random.ts";
import { type SparseVector, sparseDot } from "../../../stats/sparse.ts";

export type SparseExample<Key> = Readonly<{ vector: SparseVector<Key>; positive: boolean }>;
export type LinearSvm<Key = string> = Readonly<{ weights: SparseVector<Key>; bias: number }>;

export type LinearSvmOptions = Readonly<{
  /** C, the price of a margin violation. */
  cost?: number;
  /** Makes both classes weigh the same, however many examples each has. */
  balanced?: boolean;
  seed?: number;
}>;

const MAX_PASSES = 1000;
const TOLERANCE = 1e-3;

/** An example with its keys replaced by columns. Column 0 is a constant 1, whose weight is the bias. */
type Row = { columns: number[]; values: number[]; sign: number; squaredLength: number; ceiling: number; alpha: number };

export function trainLinearSvm<Key>(
  examples: readonly SparseExample<Key>[],
  { cost = 1, balanced = false, seed = 1 }: LinearSvmOptions = {},
): LinearSvm<Key> {
  const columnOf = new Map<Key, number>();
  for (const { vector } of examples) {
    for (const key of vector.keys()) if (!columnOf.has(key)) columnOf.set(key, columnOf.size + 1);
  }
  const positives = examples.filter(({ positive }) => positive).length;
  const rows = examples.map(({ vector, positive }): Row => {
    const classSize = positive ? positives : examples.length - positives;
    return {
      columns: [0, ...[...vector.keys()].map((key) => columnOf.get(key) ?? 0)],
      values: [1, ...vector.values()],
      sign: positive ? 1 : -1,
      squaredLength: 1 + sparseDot(vector, vector),
      ceiling: balanced ? (cost * examples.length) / (2 * classSize) : cost,
      alpha: 0,
    };
  });

  const weights = new Float64Array(columnOf.size + 1);
  const random = seededRandom(seed);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    let steepest = 0;
    for (const row of shuffled(rows, random)) steepest = Math.max(steepest, descend(row, weights));
    if (steepest < TOLERANCE) break;
  }
  const entries = [...columnOf].map(([key, column]) => [key, weights[column] ?? 0] as const);
  return { weights: new Map(entries.filter(([, weight]) => weight !== 0)), bias: weights[0] ?? 0 };
}

/** Moves one α to its optimum, keeping w = Σ αᵢyᵢxᵢ, and gives the slope that it descended. */
function descend(row: Row, weights: Float64Array): number {
  const { columns, values, sign } = row;
  let margin = 0;
  for (let at = 0; at < columns.length; at++) margin += (weights[columns[at] ?? 0] ?? 0) * (values[at] ?? 0);
  const slope = sign * margin - 1;
  const alpha = clamp(row.alpha - slope / row.squaredLength, 0, row.ceiling);
  if (alpha === row.alpha) return 0;
  const step = (alpha - row.alpha) * sign;
  row.alpha = alpha;
  columns.forEach((column, at) => {
    weights[column] = (weights[column] ?? 0) + step * (values[at] ?? 0);
  });
  return Math.abs(slope);
}

/** Above 0 for the positive class; ±1 at the edges of the margin. */
export const linearMargin = <Key>(model: LinearSvm<Key>, vector: SparseVector<Key>): number =>
  sparseDot(model.weights, vector) + model.bias;
