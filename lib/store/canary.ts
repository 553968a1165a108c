// The doctor's canary is a link in a collection of its own. The stages treat it like any other.
import { recordType } from "../ports/records.ts";
import { collectionPk } from "./records/collection.ts";

/** It is served where the readers' scripts are, because that address needs no DNS record and has no WAF before it. */
export const CANARY_PAGE = { path: "/published/doctor/canary.html", title: "The canary of linkdrift's doctor" };

export type TracedStage = "schedule" | "queue" | "fetch" | "s3" | "stream" | "analyze";

/** When the canary was sent, when it passed each stage, and the error that a stage met. The times are in milliseconds. */
export type Trace = Readonly<{ id: string; url: string; sentMs: number; error?: string }> &
  Readonly<Partial<Record<TracedStage, number>>>;

export const traces = recordType<Trace, { id: string }>(({ id }) => ({ pk: collectionPk(id), sk: "trace" }));
