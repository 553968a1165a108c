import type { Track } from "../../judge/step.ts";
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import { linkPk } from "./link.ts";

/** The judge's state after one visit. A replay starts here, because the visits before it have been thinned. */
export type Checkpoint = Readonly<{
  resourceId: string;
  /** The `next` one waits until it is old enough for the visits before it to go, and then is `in-force`. */
  stage: "next" | "in-force";
  /** The due time of the last visit that it covers. */
  through: Iso;
  lens?: string;
  track?: Track;
  model?: Uint8Array;
  goodAt?: Iso;
}>;

export const checkpoints = recordType<Checkpoint, Pick<Checkpoint, "resourceId" | "stage">>(
  ({ resourceId, stage }) => ({
    pk: linkPk(resourceId),
    sk: `checkpoint#${stage}`,
  }),
);
