// A collection's latest report, as figures.
import { shorten } from "../../page/text.ts";
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import { median, twoPlaces } from "../../stats/descriptive.ts";
import { collectionPk } from "../../store/records/collection.ts";
import type { Counts } from "./tally.ts";

export type Figures = Omit<Counts, "daysToFix" | "daysToMend"> &
  Readonly<{ fixed: number; mended: number; medianDaysToFix?: number; medianDaysToMend?: number }>;

export type Report = Readonly<{
  madeAt: Iso;
  total: Figures;
  months: readonly Figures[];
  /** Those with the most broken links, and how many there are in all. Only guides with a broken link count. */
  owners: readonly Figures[];
  ownerCount: number;
  guides: readonly Figures[];
  guideCount: number;
}>;

export const reports = recordType<Report & { collectionId: string }, { collectionId: string }>(({ collectionId }) => ({
  pk: collectionPk(collectionId),
  sk: "report",
}));

const NAME_CHARS = 150;

const typical = (days: readonly number[]): number | undefined =>
  days.length > 0 ? twoPlaces(median(days)) : undefined;

export const figuresOf = ({ name, daysToFix, daysToMend, ...counts }: Counts): Figures => ({
  name: shorten(name, NAME_CHARS),
  ...counts,
  fixed: daysToFix.length,
  mended: daysToMend.length,
  medianDaysToFix: typical(daysToFix),
  medianDaysToMend: typical(daysToMend),
});
