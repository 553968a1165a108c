// Grows the random forests that the product ships. lib/stats/forest.ts describes their form, and reads them.
// ml-random-forest sorts every feature again at every node and stores trees as nested objects. Here each feature is
// cut into bins once, so a split costs one pass over its rows, and a tree is a flat list small enough to ship.
import { range, sum } from "../../dist/lib/stats/descriptive.js";
import { LEAF } from "../../dist/lib/stats/forest.js";
import { randomBelow, seededRandom, shuffled } from "../../dist/lib/stats/random.js";

const MAX_BINS = 64;

/**
 * `classes` gives each row's class, numbered from 0. The options are `trees`, `maxDepth`, `seed` and these:
 * - `minLeaf` is the fewest sampled rows in a leaf. Raising it makes the forest smaller and its probabilities smoother.
 * - `featuresPerSplit` is how many features each split chooses among. The default is the square root of their number.
 * - `balanced` makes every class weigh the same, however many rows it has.
 */
export function trainForest(rows, classes, options = {}) {
  const featureCount = rows[0]?.length ?? 0;
  const classCount = classes.reduce((most, value) => Math.max(most, value + 1), 0);
  const weightOf = (value) => 1 / Math.max(1, classes.filter((other) => other === value).length);
  const training = {
    columns: range(featureCount).map((feature) => binned(rows, feature)),
    classes,
    classWeights: range(classCount).map((value) => (options.balanced ? weightOf(value) : 1)),
    maxDepth: options.maxDepth ?? 16,
    minLeaf: options.minLeaf ?? 1,
    featuresPerSplit: options.featuresPerSplit ?? Math.ceil(Math.sqrt(featureCount)),
    random: seededRandom(options.seed ?? 1),
  };
  const bootstrap = () => rows.map(() => randomBelow(rows.length, training.random));
  return { classCount, trees: range(options.trees ?? 100).map(() => grow(training, bootstrap(), 0)) };
}

/** A row in bin `b` has a value up to `cuts[b]`; the last bin has no upper limit. */
function binned(rows, feature) {
  const values = Float64Array.from(rows, (row) => row[feature] ?? 0);
  const cuts = cutsOf(values.toSorted());
  const binOf = (value) => (cuts.findIndex((cut) => value <= cut) + cuts.length + 1) % (cuts.length + 1);
  return { feature, cuts, bins: Uint8Array.from(values, binOf) };
}

/** Cuts between distinct values, so that the bins hold about as many rows each. */
function cutsOf(sorted) {
  const fewValues = new Set(sorted).size <= MAX_BINS;
  const cuts = [];
  let binStart = 0;
  for (let at = 1; at < sorted.length && cuts.length < MAX_BINS - 1; at++) {
    const [below = 0, above = 0] = [sorted[at - 1], sorted[at]];
    const fairShare = (sorted.length - binStart) / (MAX_BINS - cuts.length);
    if (below === above || !(fewValues || at - binStart >= fairShare)) continue;
    cuts.push(shortNumberBetween(below, above));
    binStart = at;
  }
  return cuts;
}

/** Near the middle, in as few digits as will do, which keeps shipped weights small. */
function shortNumberBetween(below, above) {
  for (let digits = 2; digits < 17; digits++) {
    const middle = Number(((below + above) / 2).toPrecision(digits));
    if (below < middle && middle < above) return middle;
  }
  return below;
}

function grow(training, rows, depth) {
  const { classes, classWeights } = training;
  const totals = classWeights.map(() => 0);
  for (const row of rows) {
    const value = classes[row] ?? 0;
    totals[value] = (totals[value] ?? 0) + (classWeights[value] ?? 0);
  }
  const mixed = totals.filter((total) => total > 0).length > 1;
  const split = mixed && depth < training.maxDepth ? bestSplit(training, rows, totals) : undefined;
  if (!split) return [LEAF, ...totals.map((total) => Math.round((100 * total) / sum(totals)))];

  const { feature, cuts, bins } = split.column;
  const sides = [[], []];
  for (const row of rows) sides[(bins[row] ?? 0) <= split.bin ? 0 : 1].push(row);
  const left = grow(training, sides[0], depth + 1);
  return [feature, cuts[split.bin] ?? 0, left.length].concat(left, grow(training, sides[1], depth + 1));
}

/** Features that cannot split these rows do not count against `featuresPerSplit`. */
function bestSplit(training, rows, totals) {
  if (rows.length < 2 * training.minLeaf) return undefined;
  let best;
  let tried = 0;
  for (const column of shuffled(training.columns, training.random)) {
    const split = splitOn(column, training, rows, totals);
    if (!split) continue;
    if (!best || split.purity > best.purity) best = split;
    if (++tried === training.featuresPerSplit) break;
  }
  return best;
}

function splitOn(column, { classes, classWeights, minLeaf }, rows, totals) {
  const classCount = totals.length;
  const counts = new Array((column.cuts.length + 1) * classCount).fill(0);
  for (const row of rows) {
    const cell = (column.bins[row] ?? 0) * classCount + (classes[row] ?? 0);
    counts[cell] = (counts[cell] ?? 0) + 1;
  }
  const left = totals.map(() => 0);
  let leftRows = 0;
  let best;
  for (let bin = 0; bin < column.cuts.length; bin++) {
    const rowsBefore = leftRows;
    for (let value = 0; value < classCount; value++) {
      const count = counts[bin * classCount + value] ?? 0;
      leftRows += count;
      left[value] = (left[value] ?? 0) + count * (classWeights[value] ?? 0);
    }
    if (rows.length - leftRows < minLeaf) break;
    if (leftRows === rowsBefore || leftRows < minLeaf) continue;
    const purity = purityOf(left, totals);
    if (!best || purity > best.purity) best = { column, bin, purity };
  }
  return best;
}

/** Σ wₖ² / Σ wₖ, added over both sides: the larger it is, the smaller their weighted Gini impurity. */
function purityOf(left, totals) {
  let leftWeight = 0;
  let leftSquares = 0;
  let rightWeight = 0;
  let rightSquares = 0;
  for (let value = 0; value < totals.length; value++) {
    const onLeft = left[value] ?? 0;
    const onRight = (totals[value] ?? 0) - onLeft;
    leftWeight += onLeft;
    leftSquares += onLeft * onLeft;
    rightWeight += onRight;
    rightSquares += onRight * onRight;
  }
  return leftSquares / leftWeight + rightSquares / rightWeight;
}
