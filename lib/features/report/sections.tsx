// The report's content, which the console and the file each put in their own frames and tables.
import type { Child } from "hono/jsx";
import { counted, grouped } from "../../stats/figures.ts";
import { ByMonth, type Measure, monthName, RowBars } from "./charts.tsx";
import type { Figures, Report } from "./record.ts";

type Column = Readonly<{ head: string; cell(row: Figures): Child; kind: "main" | "number" }>;

export type Parts = Readonly<{
  Frame(props: Readonly<{ title: string; hint?: string; children: Child }>): Child;
  Table(props: Readonly<{ caption: string; columns: readonly Column[]; rows: readonly Figures[] }>): Child;
}>;

const BROKEN: Measure = { label: "Found broken", tone: "bad", of: ({ broken }) => broken };
const FIXED: Measure = { label: "Fixed", tone: "good", of: ({ fixed }) => fixed };
const WATCHED: Measure = { label: "Links watched", tone: "plain", of: ({ watched }) => watched };
const DAYS_TO_FIX: Measure = { label: "Days to fix", tone: "good", of: ({ medianDaysToFix }) => medianDaysToFix };
const DAYS_TO_MEND: Measure = { label: "Days to mend the source", tone: "info", of: (row) => row.medianDaysToMend };

const daysIn = (days: number | undefined): string =>
  days === undefined ? "–" : days < 1 ? "<1" : grouped(Math.round(days));

const count = (head: string, field: "watched" | "broken" | "fixed" | "accepted" | "mended" | "open"): Column => ({
  head,
  kind: "number",
  cell: (row) => grouped(row[field]),
});

const COLUMNS: readonly Column[] = [
  count("Links watched", "watched"),
  count("Found broken", "broken"),
  count("Fixed", "fixed"),
  count("Replacement accepted", "accepted"),
  count("Source mended", "mended"),
  { head: "Days to fix", kind: "number", cell: ({ medianDaysToFix }) => daysIn(medianDaysToFix) },
  { head: "Days to mend", kind: "number", cell: ({ medianDaysToMend }) => daysIn(medianDaysToMend) },
];

/** Only the row of the links that have no owner is stored without a name. */
export const nameOf = ({ name }: Figures): string => name || "No owner";

function columnsFor(head: string, rows: readonly Figures[]): Column[] {
  const most = Math.max(1, ...rows.flatMap(({ broken, fixed }) => [broken, fixed]));
  const cell = (row: Figures): Child => (
    <>
      <span dir="auto">{nameOf(row)}</span>
      <RowBars row={row} most={most} measures={[BROKEN, FIXED]} />
    </>
  );
  return [{ head, kind: "main", cell }, ...COLUMNS, count("Still broken", "open")];
}

export function periodOf({ months }: Report): string {
  const ends = [months[0], months.at(-1)].map((month) => month && monthName(month.name, "long"));
  return [...new Set(ends)].join(" to ");
}

export function summaryOf({ total }: Report): string {
  const { watched, broken, fixed, accepted, mended, recovered, open } = total;
  return [
    `With ${counted(watched, "link")} watched, ${grouped(broken)} found broken and ${grouped(fixed)} fixed.`,
    `Replacements accepted: ${grouped(accepted)}. Sources seen mended: ${grouped(mended)}.`,
    `Came back by themselves: ${grouped(recovered)}. Still broken: ${grouped(open)}.`,
  ].join(" ");
}

function Headline({ total }: Report): Child {
  const tiles = {
    "Links watched": grouped(total.watched),
    "Found broken": grouped(total.broken),
    Fixed: grouped(total.fixed),
    "Days to fix (median)": daysIn(total.medianDaysToFix),
    "Still broken": grouped(total.open),
  };
  return (
    <dl class="headline">
      {Object.entries(tiles).map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const MEANINGS = {
  "Links watched": "The links that are being checked now. Each counts from the month in which it was added.",
  "Found broken":
    "A link was confirmed to be gone, taken over or no longer the page that was cited. False alarms and pages that could not be checked are left out. A link that breaks twice counts twice.",
  Fixed:
    "A replacement was accepted or the source was mended, whichever came first. It counts in that month, so a month can have more fixed than found. A link that came back by itself does not count as fixed.",
  "Replacement accepted": "A curator chose a new address. The citing pages may still have the old one.",
  "Source mended":
    "A scan found the broken address gone from every page that had cited it. This is known only for sources that are scanned, and not for lists that are imported.",
  "Days to fix, days to mend":
    "The median time from confirming the problem, among the links that were fixed or mended.",
  "Owners and guides":
    "A link counts for each owner and each page that cites it, so these rows can add up to more than the total. Pages count for their present owner.",
};

function hintFor(listed: number, all: number, noun: string): string {
  const choice = listed < all ? `These are the ${listed} of ${counted(all, noun)} with the most broken links. ` : "";
  return `${choice}The upper bar is what was found broken, and the lower what was fixed.`;
}

export function ReportSections({ report, Frame, Table }: Parts & { report: Report }): Child {
  const { total, months, owners, guides } = report;
  const month: Column = { head: "Month", kind: "main", cell: ({ name }) => monthName(name) };
  return (
    <div class="head-report">
      <Frame title={periodOf(report)}>
        <Headline {...report} />
        <p>
          A link counts as fixed once it has a replacement or its source is mended, and many are both. Curators accepted{" "}
          {counted(total.accepted, "replacement")}, and {counted(total.mended, "link")}{" "}
          {total.mended === 1 ? "was" : "were"} seen mended in every page that cited{" "}
          {total.mended === 1 ? "it" : "them"}.
          {total.recovered > 0 && ` Another ${grouped(total.recovered)} came back with no help.`}
        </p>
      </Frame>
      <Frame title="By month">
        <ByMonth months={months} measures={[BROKEN, FIXED]} />
        <div class="two-charts">
          {[[WATCHED], [DAYS_TO_FIX, DAYS_TO_MEND]].map((measures) => (
            <div>
              <ByMonth months={months} measures={measures} />
            </div>
          ))}
        </div>
        <Table caption="Links by month" columns={[month, ...COLUMNS]} rows={months} />
      </Frame>
      {owners.some(({ name }) => name) && (
        <Frame title="By owner" hint={hintFor(owners.length, report.ownerCount, "owner")}>
          <Table caption="Links by owner" columns={columnsFor("Owner", owners)} rows={owners} />
        </Frame>
      )}
      {guides.length > 0 && (
        <Frame title="By guide" hint={hintFor(guides.length, report.guideCount, "guide")}>
          <Table caption="Links by guide" columns={columnsFor("Guide, page or record", guides)} rows={guides} />
        </Frame>
      )}
      <Frame title="What the figures count">
        <dl class="meanings">
          {Object.entries(MEANINGS).map(([term, meaning]) => (
            <div>
              <dt>{term}</dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </Frame>
    </div>
  );
}
