// The doctor's canary is a link in a collection of its own. The stages treat it like any other, and note when it passes.
import { guardPassed, messageOf } from "../ports/errors.ts";
import type { Ports } from "../ports/ports.ts";
import { recordType } from "../ports/records.ts";
import { type Fields, rowExists } from "../ports/table.ts";
import { collectionPk, isCanary } from "./records/collection.ts";

/** It is served where the readers' scripts are, because that address needs no DNS record and has no WAF before it. */
export const CANARY_PAGE = { path: "/published/doctor/canary.html", title: "The canary of linkdrift's doctor" };

export type TracedStage = "schedule" | "queue" | "fetch" | "s3" | "stream" | "analyze";

/** When the canary was sent, when it passed each stage, and the error that a stage met. The times are in milliseconds. */
export type Trace = Readonly<{ id: string; url: string; sentMs: number; error?: string }> &
  Readonly<Partial<Record<TracedStage, number>>>;

export const traces = recordType<Trace, { id: string }>(({ id }) => ({ pk: collectionPk(id), sk: "trace" }));

async function note({ table }: Ports, id: string, set: Fields): Promise<void> {
  if (isCanary(id)) await guardPassed(table.update(traces.key({ id }), { set }, rowExists));
}

/** Does nothing for any other link. */
export const traceCanary = (ports: Ports, linkId: string, stage: TracedStage): Promise<void> =>
  note(ports, linkId, { [stage]: ports.clock.nowMs() });

/** The table may be what failed. The doctor then finds the stage by its silence, so that second error is dropped. */
export const traceFailure = (ports: Ports, linkId: string, error: unknown): Promise<void> =>
  note(ports, linkId, { error: messageOf(error).slice(0, 1000) }).catch(() => {});
