import type { Outcome, Track } from "../../judge/step.ts";
import type { Condition, Verdict } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import { linkPk } from "./link.ts";

/** Where a link stands. It is written at every visit, so it stays under 1 KB. */
export type Head = Readonly<{
  resourceId: string;
  /** Goes up with each commit, which is guarded by it. */
  revision: number;
  /** The due time of the last visit that was judged. */
  cursor?: Iso;
  visits: number;
  lastVisitAt?: Iso;
  condition?: Condition;
  verdict?: Verdict;
  /** The watch key that `track` and the model were learnt with. */
  lens?: string;
  /** Earlier watch keys on the same address whose visits still count, because the selectors changed while the page was wrong. */
  inherited?: readonly string[];
  track?: Track;
  /** The stamp of the model that goes with `track`. */
  model?: string;
  /** The due time of the visit that last brought a good page. */
  goodAt?: Iso;
  incidentId?: string;
  /** A curator looked at a page that we could not check, and found it fine. `id` is the decision's. */
  vouched?: Readonly<{ id: string; by: string; until: Iso; condition: Condition }>;
  /** Hashes of the standing and the page title that the catalogue was last told. */
  listed?: string;
  titled?: string;
  /** The history has been edited, so it must be replayed before the next visit is judged. */
  stale?: boolean;
}>;

export const heads = recordType<Head, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "head",
}));

/** The judge's model, written only when it changes, and just before the head that names it. */
export type StoredModel = Readonly<{
  resourceId: string;
  /** The revision of the head that it was written for. */
  revision: number;
  stamp: string;
  bytes: Uint8Array;
  /** The rest of the step's outcome. If the head's commit was lost, this finishes it without a second step. */
  outcome?: Omit<Outcome, "model">;
}>;

export const models = recordType<StoredModel, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "model",
}));
