import { collectionPath } from "../../../console/collections/frame.tsx";
import type { Options } from "../../../console/ui/form.tsx";
import { counted } from "../../../stats/figures.ts";

export const sourcePath = (collection: Readonly<{ id: string }>, source: string, rest = ""): string =>
  collectionPath(collection, `/sources/${encodeURIComponent(source)}${rest}`);

const NAMED: Readonly<Record<number, string>> = {
  1: "Every hour",
  24: "Every day",
  168: "Every week",
  720: "Every 30 days",
};

export const scheduleOf = (everyHours: number | undefined): string =>
  everyHours === undefined ? "Only when asked" : (NAMED[everyHours] ?? `Every ${counted(everyHours, "hour")}`);

/** The usual schedules, and the one that the source has. No schedule has the empty value. */
export const schedulesWith = (present?: number): Options =>
  [...new Set([24, 168, 720, present, undefined])].map((hours) => [String(hours ?? ""), scheduleOf(hours)]);
