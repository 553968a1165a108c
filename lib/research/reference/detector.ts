import type { Reading } from "../../judge/feedback.ts";

export type Example = Readonly<{ reading: Reading; abnormal: boolean }>;

/** Tells abnormal readings from normal ones. It never changes: learning gives a new detector. */
export type Detector = Readonly<{
  /** Above 0 is abnormal. */
  margin(reading: Reading): number;
  /** The examples run from old to new. */
  learn(examples: readonly Example[]): Detector;
}>;

/** A detector that feedback does not move. */
export function fixed(margin: Detector["margin"]): Detector {
  const detector: Detector = { margin, learn: () => detector };
  return detector;
}
