// A collection's last preview. A fix that names none may still write a page as that preview showed it.
import { DAY_MS } from "../../ports/clock.ts";
import type { Ports } from "../../ports/ports.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import { collectionPk } from "../../store/records/collection.ts";

export const PREVIEW_GOOD_FOR_MS = DAY_MS;

type LastPreview = Readonly<{ collectionId: string; jobId: string; atMs: number }>;

export const lastPreviews = recordType<LastPreview, Pick<LastPreview, "collectionId">>(
  ({ collectionId }) => ({ pk: collectionPk(collectionId), sk: "fix-preview" }),
  ({ atMs }) => ({ ttl: ttlAt(atMs + PREVIEW_GOOD_FOR_MS) }),
);

export const notePreview = ({ table, clock }: Ports, collectionId: string, jobId: string): Promise<void> =>
  table.put(lastPreviews.toRow({ collectionId, jobId, atMs: clock.nowMs() }));
