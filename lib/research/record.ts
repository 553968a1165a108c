import type { Reading } from "../judge/feedback.ts";
import type { Iso } from "../ports/clock.ts";
import { recordType } from "../ports/records.ts";
import { linkPk } from "../store/records/link.ts";
import type { Filter } from "./reference/filters.ts";

/** Where a page stands in the reference pipeline. Only the links of a collection with a reference detector have one. */
export type ReferenceModel = Readonly<{
  resourceId: string;
  /** The due time of the visit that it last took in. */
  dueAt: Iso;
  /** It starts afresh when either of these changes. */
  lens: string;
  filter: Filter;
  bytes: Uint8Array;
  /** The latest versions, oldest first, so that a label can be matched with what the detector saw. */
  versions: readonly Readonly<{ fingerprint: string; reading?: Reading }>[];
}>;

export const referenceModels = recordType<ReferenceModel, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "reference",
}));
