// Makes a detector of any two-class classifier, with bounded memory and work.

import type { Reading } from "../../judge/feedback.ts";
import { randomBelow, seededRandom } from "../../stats/random.ts";
import type { Classifier, Sample, Trainer, Vector } from "../../stats/vectors.ts";
import type { Detector } from "./detector.ts";
import { staticBounds } from "./heuristics.ts";

/** Each class has room of its own, so that a long quiet spell cannot push out the rare abnormal examples. */
const MOST_NORMAL = 120;
const MOST_ABNORMAL = 30;
/** With fewer examples of either class, the static bounds decide. */
const LEAST_OF_A_CLASS = 3;
/** One more example among thousands changes little. Training waits until this share of all so far is new. */
const RETRAIN_SHARE = 0.05;

/** Errors have heavy tails. asinh leaves small values alone and takes the logarithm of large ones. */
const inputOf = ({ standardized, components }: Reading): Vector => [standardized, ...components].map(Math.asinh);

/** A fair sample of all that was offered. The latest alone would often come from a single page's bad month. */
type Reservoir = Readonly<{ room: number; offered: number; kept: readonly Sample[] }>;

function offer({ room, offered, kept }: Reservoir, sample: Sample): Reservoir {
  const place = offered < room ? offered : randomBelow(offered + 1, seededRandom(offered));
  return { room, offered: offered + 1, kept: place < room ? kept.toSpliced(place, 1, sample) : kept };
}

type Memory = Readonly<{ normal: Reservoir; abnormal: Reservoir; seenAtTraining: number; classifier?: Classifier }>;

const BLANK: Memory = {
  normal: { room: MOST_NORMAL, offered: 0, kept: [] },
  abnormal: { room: MOST_ABNORMAL, offered: 0, kept: [] },
  seenAtTraining: 0,
};

export function classifying(train: Trainer, memory: Memory = BLANK): Detector {
  return {
    margin: (reading) => memory.classifier?.(inputOf(reading)) ?? staticBounds.margin(reading),
    learn(examples) {
      const samples = examples.map(({ reading, abnormal }) => ({ vector: inputOf(reading), positive: abnormal }));
      const normal = samples.filter(({ positive }) => !positive).reduce(offer, memory.normal);
      const abnormal = samples.filter(({ positive }) => positive).reduce(offer, memory.abnormal);
      const seen = normal.offered + abnormal.offered;
      const enough = Math.min(normal.offered, abnormal.offered) >= LEAST_OF_A_CLASS;
      if (!enough || seen - memory.seenAtTraining < RETRAIN_SHARE * seen) {
        return classifying(train, { ...memory, normal, abnormal });
      }
      const classifier = train([...normal.kept, ...abnormal.kept]);
      return classifying(train, { normal, abnormal, seenAtTraining: seen, classifier });
    },
  };
}
