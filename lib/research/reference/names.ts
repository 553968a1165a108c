// Apart from the detectors themselves, so that offering the choice loads none of their code.

/** The seventeen of Bogen, Furuta and Shipman (2012) that judge the Kalman filter's error. */
export const PAPER_DETECTORS = [
  ...["static", "constant-step", "limits"],
  ...["1nn", "2nn", "3nn"],
  ...["svm-linear", "svm-gaussian", "svm-ramp", "svm-tversky"],
  ...["fda", "srda", "pda", "dlda"],
  ...["chauvenet", "grubbs", "majority"],
] as const;

export const DETECTOR_NAMES = [
  ...PAPER_DETECTORS,
  "cosine-absolute",
  "cosine-relative",
  "weighted",
  "particle",
] as const;
export type DetectorName = (typeof DETECTOR_NAMES)[number];

/** What the default judge is called wherever detectors are listed or chosen. */
export const DEFAULT_DETECTOR = "default";

export const isDetectorName = (name: unknown): name is DetectorName => DETECTOR_NAMES.includes(name as DetectorName);
