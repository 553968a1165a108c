// Every reference detector, before it has learnt anything.

import { dot } from "../../stats/vectors.ts";
import {
  diagonalDiscriminant,
  fisherDiscriminant,
  penalizedDiscriminant,
  spectralRegression,
} from "../stats/discriminants.ts";
import { nearestNeighbours } from "../stats/neighbours.ts";
import { gaussianKernel, kernelSvm, rampSvm, tverskyKernel } from "../stats/svm.ts";
import { classifying } from "./classifiers.ts";
import type { Detector } from "./detector.ts";
import { majority, weighted } from "./ensembles.ts";
import type { Filter } from "./filters.ts";
import { chauvenet, constantStep, cosineBaseline, grubbs, limits, staticBounds } from "./heuristics.ts";
import type { DetectorName } from "./names.ts";

/** Distant pairs add ramps that differ little from each other, at a cost that grows with every pair. */
const RAMPS_PER_ABNORMAL_EXAMPLE = 8;

const threeNeighbours = classifying(nearestNeighbours(3));
const gaussian = classifying(kernelSvm(gaussianKernel(1)));
const ramp = classifying(rampSvm(RAMPS_PER_ABNORMAL_EXAMPLE));
const voters = [threeNeighbours, ramp, gaussian, constantStep, grubbs];

export const DETECTORS: Readonly<Record<DetectorName, Detector>> = {
  static: staticBounds,
  "constant-step": constantStep,
  limits,
  "1nn": classifying(nearestNeighbours(1)),
  "2nn": classifying(nearestNeighbours(2)),
  "3nn": threeNeighbours,
  "svm-linear": classifying(kernelSvm(dot)),
  "svm-gaussian": gaussian,
  "svm-ramp": ramp,
  "svm-tversky": classifying(kernelSvm(tverskyKernel(1, 1))),
  fda: classifying(fisherDiscriminant),
  srda: classifying(spectralRegression),
  pda: classifying(penalizedDiscriminant(3)),
  dlda: classifying(diagonalDiscriminant),
  chauvenet,
  grubbs,
  majority: majority(voters),
  "cosine-absolute": cosineBaseline("cosineToFirst"),
  "cosine-relative": cosineBaseline("cosineToPrevious"),
  weighted: weighted(voters),
  // This is the paper's preferred detector, given the particle filter's errors. Its results beside `svm-ramp` compare
  // the two filters.
  particle: ramp,
};

export const filterOf = (name: DetectorName): Filter => (name === "particle" ? "particle" : "kalman");
