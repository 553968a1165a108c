// A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001) over real-valued features.
import { range, sum } from "../../stats/descriptive.ts";
import { dot } from "../../stats/vectors.ts";

type Matrix = readonly (readonly number[])[];

/** Plain JSON. `emission[label]` has a weight for each feature, and `transition[from][to]` one for each pair. */
export type Crf = Readonly<{ emission: Matrix; transition: Matrix }>;

/** A row of features and a label, numbered from 0, for each position. */
export type LabelledSequence = Readonly<{ rows: Matrix; labels: readonly number[]; weight?: number }>;

/** With `emission`, those weights are held as they are, and only the transitions are learnt. */
export type CrfOptions = Readonly<{ labelCount: number; emission?: Matrix; ridge?: number; steps?: number }>;

const times = (a: readonly number[], b: readonly number[] = []): number[] => a.map((value, i) => value * (b[i] ?? 0));

function shares(values: readonly number[]): number[] {
  const total = sum(values);
  return values.map((value) => value / total);
}

function softmax(scores: readonly number[]): number[] {
  const most = Math.max(...scores);
  return shares(scores.map((score) => Math.exp(score - most)));
}

/** Each message is scaled to add up to 1, so that no length of sequence underflows. */
function forwardBackward(crf: Crf, rows: Matrix): Record<"forward" | "backward" | "local" | "moves", Matrix> {
  const local = rows.map((row) => softmax(crf.emission.map((weights) => dot(weights, row))));
  const moves = crf.transition.map((weights) => weights.map(Math.exp));
  const movesInto = moves.map((_, to) => moves.map((from) => from[to] ?? 0));
  const [forward, backward]: [number[][], number[][]] = [[], []];
  // αₜ(j) ∝ ψₜ(j) Σᵢ αₜ₋₁(i) Mᵢⱼ
  for (const here of local) {
    const before = forward.at(-1);
    forward.push(
      before
        ? shares(
            times(
              movesInto.map((column) => dot(column, before)),
              here,
            ),
          )
        : here,
    );
  }
  // βₜ(i) ∝ Σⱼ Mᵢⱼ ψₜ₊₁(j) βₜ₊₁(j)
  let message = moves.map(() => 1);
  for (const here of local.toReversed()) {
    backward.push(message);
    const ahead = times(here, message);
    message = shares(moves.map((row) => dot(row, ahead)));
  }
  return { forward, backward: backward.reverse(), local, moves };
}

/** The probability of each label at each position, given the whole sequence. */
export function crfMarginals(crf: Crf, rows: Matrix): number[][] {
  const { forward, backward } = forwardBackward(crf, rows);
  return forward.map((message, at) => shares(times(message, backward[at])));
}

type Gradient = Readonly<{ emission: number[][]; transition: number[][] }>;

function addScaled(target: number[] | undefined, values: readonly number[], scale: number): void {
  for (let i = 0; target && i < values.length; i++) target[i] = (target[i] ?? 0) + scale * (values[i] ?? 0);
}

/** The gradient of the log-likelihood is what was observed less what the model expects. */
function addGradient(gradient: Gradient, crf: Crf, { rows, labels, weight = 1 }: LabelledSequence): void {
  const { forward, backward, local, moves } = forwardBackward(crf, rows);
  rows.forEach((row, at) => {
    shares(times(forward[at] ?? [], backward[at])).forEach((expected, label) => {
      addScaled(gradient.emission[label], row, weight * (Number(label === labels[at]) - expected));
    });
    const before = forward[at - 1];
    if (!before) return;
    const ahead = times(local[at] ?? [], backward[at]);
    const pairs = moves.map((move, from) => times(move, ahead).map((value) => value * (before[from] ?? 0)));
    const total = sum(pairs.map(sum));
    for (const [from, expected] of pairs.entries()) addScaled(gradient.transition[from], expected, -weight / total);
    addScaled(
      gradient.transition[labels[at - 1] ?? 0],
      moves.map((_, to) => Number(to === labels[at])),
      weight,
    );
  });
}

const LEARNING_RATE = 0.5;

/** Maximizes the mean log-likelihood a position, less `ridge` × ‖w‖² / 2, by AdaGrad. */
export function trainCrf(sequences: readonly LabelledSequence[], options: CrfOptions): Crf {
  const { labelCount, emission: held, ridge = 0.01, steps = 60 } = options;
  const featureCount = sequences.find(({ rows }) => rows.length > 0)?.rows[0]?.length ?? 0;
  const zeros = (width: number): number[][] => range(labelCount).map(() => new Array<number>(width).fill(0));
  const blank = (): Gradient => ({ emission: zeros(featureCount), transition: zeros(labelCount) });
  const rowsOf = ({ emission, transition }: Gradient): number[][] => [...(held ? [] : emission), ...transition];
  const positions = sum(sequences.map(({ rows, weight = 1 }) => rows.length * weight)) || 1;
  const [crf, squares] = [blank(), rowsOf(blank())];
  const model = { ...crf, emission: held ?? crf.emission };
  for (let step = 0; step < steps; step++) {
    const gradient = blank();
    for (const sequence of sequences) addGradient(gradient, model, sequence);
    const slopes = rowsOf(gradient);
    rowsOf(crf).forEach((weights, r) => {
      const slope = weights.map((weight, i) => (slopes[r]?.[i] ?? 0) / positions - ridge * weight);
      addScaled(squares[r], times(slope, slope), 1);
      addScaled(
        weights,
        slope.map((value, i) => value / Math.sqrt((squares[r]?.[i] ?? 0) + 1e-3)),
        LEARNING_RATE,
      );
    });
  }
  return model;
}
