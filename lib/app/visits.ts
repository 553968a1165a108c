// A link's history: its visits, and what the page said at each.

import { z } from "zod";
import { LABELS } from "../judge/terms.ts";
import type { Page } from "../page/page.ts";
import { visitRowOf } from "../pipeline/rows.ts";
import { spelledOut } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { parsePublicId, publicIdOf, type Visit, visits, visitsOf } from "../store/records/visit.ts";
import { describeDamage, loadPage } from "../store/snapshots.ts";
import { condition, sentences, time, verdict } from "./fields.ts";
import { type OnLink, onLink } from "./operation.ts";
import { pageInput, pageOf } from "./paging.ts";

export const visitView = z
  .object({
    id: z.string(),
    url: z.string(),
    finalUrl: z.string(),
    time,
    status: z.int().nullable(),
    condition,
    verdict: verdict.nullable().describe("Null until it has been judged."),
    alert: z.boolean(),
    score: z.number().describe("How wrong the page looks: near 0 is as expected, and 1 the default limit of normal."),
    chance: z.number().optional().describe("For a changed page, the chance that it has stopped serving its readers."),
    surprise: z.number().optional().describe("How unusual the change is for this page, in standard deviations."),
    notable: z.boolean().optional().describe("The change is unusual, but it is still the same page."),
    reasons: sentences,
    title: z.string().optional(),
    event: z.enum(["opened", "changed", "recovered", "settled"]).optional().describe("What it did to an incident."),
    change: z
      .object({ observed: z.number(), low: z.number(), high: z.number() })
      .optional()
      .describe("The share of the page that changed, and the band that was expected."),
    movedTo: z.string().optional().describe("Where the address permanently redirected to."),
    hasSnapshot: z.boolean(),
    archive: z.string().optional().describe("Where it came from, if it is an archive's capture."),
    label: z.object({ label: z.enum(LABELS), by: z.string(), at: time }).optional(),
  })
  .meta({ id: "Visit" });
export type VisitView = z.infer<typeof visitView>;

export function visitViewOf(visit: Visit): VisitView {
  const { judged, fingerprint, fleeting, archive, label } = visit;
  return {
    id: publicIdOf(visit),
    ...visitRowOf(visit),
    change: judged?.change,
    movedTo: visit.exchange.movedTo,
    hasSnapshot: fingerprint !== undefined && !fleeting,
    archive,
    label,
  };
}

/** One of this link's visits, by its public id. */
export async function requireVisit({ home, link }: OnLink, id: string): Promise<Visit> {
  const visitId = parsePublicId(id);
  const visit = visitId?.resourceId === link.id ? await visits.get(home.table, visitId) : undefined;
  if (!visit) throw new RefusalError("not-found", `${link.url} has no visit with the id "${id.slice(0, 60)}".`);
  return visit;
}

export async function requirePage(context: OnLink, visit: Visit): Promise<Page> {
  const page = visit.fleeting ? undefined : await loadPage(context.home.blobs, visit);
  if (page) return page;
  const damage = await describeDamage(context.home.blobs, visit);
  throw new RefusalError(
    "not-found",
    damage ?? `No copy of the page is kept from the visit of ${spelledOut(visit.time)}.`,
  );
}

export const listVisits = onLink({
  method: "GET",
  path: "/resources/{id}/visits",
  summary: "List a link's visits, latest first",
  needs: "viewer",
  input: pageInput,
  output: pageOf(visitView),
  async run({ home, link }, { limit, cursor }) {
    const page = await visits.query(home.table, { ...visitsOf(link.id), reverse: true, limit, cursor });
    return { items: page.items.map(visitViewOf), cursor: page.cursor };
  },
});

export const getVisit = onLink({
  method: "GET",
  path: "/visits/{id}",
  summary: "Show a visit",
  needs: "viewer",
  input: {},
  output: visitView,
  run: async (context, { id }) => visitViewOf(await requireVisit(context, id)),
});

export const getSnapshot = onLink({
  method: "GET",
  path: "/visits/{id}/snapshot",
  summary: "Show the text that a visit saw",
  needs: "viewer",
  input: {},
  output: z.object({
    title: z.string(),
    blocks: z.array(z.object({ text: z.string(), hidden: z.boolean() })),
    cutShort: z.boolean(),
  }),
  async run(context, { id }) {
    const { title, blocks, cutShort = false } = await requirePage(context, await requireVisit(context, id));
    return { title, blocks: blocks.map(({ text, hidden = false }) => ({ text, hidden })), cutShort };
  },
});
