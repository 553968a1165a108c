// Looking at snapshots: two compared, or one as it was laid out.

import { z } from "zod";
import type { Row } from "../page/diff.ts";
import { shorten } from "../page/text.ts";
import { unreadBetween } from "../page/unread.ts";
import { type Visit, visits, visitsOf } from "../store/records/visit.ts";
import { loadCurrentPage } from "../store/rereading.ts";
import { describeDamage, loadBody } from "../store/snapshots.ts";
import { type OnLink, onLink } from "./operation.ts";
import { requirePage, requireVisit, visitView, visitViewOf } from "./visits.ts";

export const COMPARISON_LIMITS = {
  rows: 600,
  chars: 300_000,
  spanChars: 10_000,
  links: 100,
  visitsBack: 1000,
} as const;

const rowView = z.object({
  change: z.enum(["same", "moved", "added", "removed", "edited"]),
  hidden: z.boolean().describe("The page hides this from its readers."),
  skipped: z.int().describe("How many unchanged blocks were left out before it."),
  spans: z.array(z.object({ text: z.string(), change: z.enum(["same", "added", "removed"]) })),
});
export type ComparedRow = z.infer<typeof rowView>;

const comparisonView = z
  .object({
    before: visitView.optional().describe("Absent when no earlier visit saw another page."),
    after: visitView,
    rows: z.array(rowView).describe("The blocks that changed, each with the block on either side."),
    summary: z.array(z.string()).describe("What became of a data file's sheets, columns, keys and rows, in sentences."),
    unread: z.string().optional().describe("Says what lay past a limit, and so may differ though no row shows it."),
    cutShort: z.boolean().describe("More changed than is listed."),
    hasParts: z.boolean().describe("The later page is HTML, so parts of it can be ignored or watched alone."),
    damage: z.string().optional().describe("Says which of the two snapshots is damaged, if one is."),
    linksAdded: z.array(z.string()),
    linksRemoved: z.array(z.string()),
  })
  .meta({ id: "Comparison" });
export type ComparisonView = z.infer<typeof comparisonView>;

const isChange = (row: Row | undefined): boolean =>
  row !== undefined && row.change !== "same" && row.change !== "moved";

function aroundChanges(all: readonly Row[]): Pick<ComparisonView, "rows" | "cutShort"> {
  const rows: ComparedRow[] = [];
  let [chars, skipped] = [0, 0];
  for (const [at, { change, hidden = false, spans: whole }] of all.entries()) {
    if (![at - 1, at, at + 1].some((near) => isChange(all[near]))) {
      skipped++;
      continue;
    }
    if (rows.length >= COMPARISON_LIMITS.rows || chars >= COMPARISON_LIMITS.chars) return { rows, cutShort: true };
    const spans = whole.map((span) => ({ ...span, text: shorten(span.text, COMPARISON_LIMITS.spanChars) }));
    for (const { text } of spans) chars += text.length;
    rows.push({ change, hidden, skipped, spans });
    skipped = 0;
  }
  return { rows, cutShort: false };
}

async function versionBefore({ home }: OnLink, after: Visit): Promise<Visit | undefined> {
  const earlier = { ...visitsOf(after.resourceId), to: visits.key(after).sk, reverse: true };
  let looked = 0;
  for await (const visit of visits.all(home.table, earlier)) {
    if (visit.fingerprint !== undefined && visit.fingerprint !== after.fingerprint && !visit.fleeting) return visit;
    if (++looked >= COMPARISON_LIMITS.visitsBack) break;
  }
  return undefined;
}

export const compareVisits = onLink({
  method: "GET",
  path: "/visits/{id}/comparison",
  summary: "Compare the page that a visit saw with another visit's, word by word",
  needs: "viewer",
  input: {
    before: z
      .string()
      .max(100)
      .optional()
      .describe("A visit to the same link. The default is the latest earlier one that saw another page."),
  },
  output: comparisonView,
  async run(context, input) {
    const after = await requireVisit(context, input.id);
    const before = await (input.before ? requireVisit(context, input.before) : versionBefore(context, after));
    const [old, now] = await Promise.all(
      [before, after].map((visit) =>
        visit && !visit.fleeting ? loadCurrentPage(context.home.blobs, visit) : undefined,
      ),
    );
    const { blobs } = context.home;
    const damage = [
      !old && before && (await describeDamage(blobs, before)),
      !now && (await describeDamage(blobs, after)),
    ];
    const nothing = { blocks: [], links: [] };
    const { comparePages } = await import("../page/diff.ts");
    const { rows, summary = [], linksAdded, linksRemoved } = comparePages(old ?? nothing, now ?? nothing);
    return {
      // A snapshot may have been pruned since its visit.
      before: before && { ...visitViewOf(before), hasSnapshot: old !== undefined },
      after: { ...visitViewOf(after), hasSnapshot: now !== undefined },
      ...aroundChanges(rows),
      hasParts: now?.kind === "html" && !after.rendered && after.assessment.condition === "ok",
      summary: [...summary],
      unread: old && now && unreadBetween(old, now),
      damage: damage.filter(Boolean).join(" ") || undefined,
      linksAdded: linksAdded.slice(0, COMPARISON_LIMITS.links),
      linksRemoved: linksRemoved.slice(0, COMPARISON_LIMITS.links),
    };
  },
});

export const getSnapshotHtml = onLink({
  method: "GET",
  path: "/visits/{id}/snapshot/html",
  summary: "Show the page that a visit saw as HTML, with its scripts, links, forms and images taken out",
  needs: "viewer",
  input: {},
  output: z.object({ html: z.string(), cutShort: z.boolean() }),
  async run(context, { id }) {
    const visit = await requireVisit(context, id);
    const page = await requirePage(context, visit);
    const body = page.kind === "html" && !visit.rendered ? await loadBody(context.home.blobs, visit) : undefined;
    const [{ inertHtml, inertText }, { decodeText }] = await Promise.all([
      import("../page/inert.ts"),
      import("../page/charset.ts"),
    ]);
    return body ? inertHtml(decodeText(body, visit.exchange.contentType)) : inertText(page.blocks);
  },
});
