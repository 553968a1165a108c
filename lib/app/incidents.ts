// The inbox, and the incidents in it.

import { z } from "zod";
import { PROBLEM_WORDS } from "../judge/problems.ts";
import { hostOf } from "../page/address.ts";
import { versionOf } from "../pipeline/curation/decisions.ts";
import { iso } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import type { Entry } from "../store/catalogue/entry.ts";
import { closedIncidentsPk, type Incident, incidents, RESOLUTIONS, TRIAGE_ACTIONS } from "../store/records/incident.ts";
import { type Link, linkRecords } from "../store/records/link.ts";
import { publicIdOf } from "../store/records/visit.ts";
import { citationFields, citationFieldsOf } from "./citations.ts";
import { indexingProgress, problem, sentences, time } from "./fields.ts";
import { inboxPage, incidentFilters, OPEN_STATES, openState } from "./inbox.ts";
import { type Context, type OnLink, onCollection, onLink, onOwn } from "./operation.ts";
import { pageInput, pageOf } from "./paging.ts";

export const incidentView = z
  .object({
    id: z.string(),
    collectionId: z.string(),
    resourceId: z.string(),
    url: z.string(),
    host: z.string(),
    title: z.string().optional(),
    owner: z.string().optional(),
    problem,
    summary: z.string().describe("What happened, in a sentence."),
    reasons: sentences,
    state: z.enum([...OPEN_STATES, "closed"]).describe("`confirmed` means that a curator called it a real problem."),
    since: time,
    openedAt: time,
    goodVisitId: z.string().optional().describe("The last good visit."),
    visitId: z.string().describe("The visit that shows the problem."),
    version: z.string().describe("Changes when it shows another page, is decided or closes."),
    decision: z.object({ action: z.enum(TRIAGE_ACTIONS), by: z.string(), at: time, until: time.optional() }).optional(),
    closedAt: time.optional(),
    resolution: z.enum(RESOLUTIONS).optional(),
  })
  .meta({ id: "Incident" });
export type IncidentView = z.infer<typeof incidentView>;

export function incidentViewOf(
  { home }: Context,
  incident: Incident,
  link: Pick<Entry, "title" | "pageTitle" | "owner">,
): IncidentView {
  const { id, collectionId, resourceId, url, problem, reasons, since, openedAt, goodAt, triage, closedAt, resolution } =
    incident;
  return {
    ...{ id, collectionId, resourceId, url, host: hostOf(url), title: link.title ?? link.pageTitle, owner: link.owner },
    ...{ problem, summary: PROBLEM_WORDS[problem].description, reasons, since, openedAt, closedAt, resolution },
    state: closedAt ? "closed" : openState(triage?.action === "problem", triage?.until, iso(home.clock.nowMs())),
    goodVisitId: goodAt && publicIdOf({ resourceId, dueAt: goodAt }),
    visitId: publicIdOf({ resourceId, dueAt: incident.shownAt }),
    version: versionOf(incident),
    decision: triage && { action: triage.action, by: triage.by, at: triage.at, until: triage.until },
  };
}

export const listIncidents = onOwn({
  method: "GET",
  path: "/incidents",
  summary: "List open incidents, worst first, with those of one problem on one host together",
  needs: "viewer",
  input: {
    ...incidentFilters,
    mostAlike: z.int().min(1).optional().describe("List only this many of each host and problem."),
    ...pageInput,
  },
  output: pageOf(
    incidentView.extend({ alike: z.int().describe("How many in this list have its host and problem.") }),
  ).extend({
    totals: z.record(z.enum(OPEN_STATES), z.int()).describe("By state, under the other filters."),
    listedAt: time,
    rebuilding: z
      .array(indexingProgress.extend({ id: z.string(), name: z.string() }))
      .optional()
      .describe("The collections that are left out, because their indexes are being rebuilt."),
  }),
  async run(context, input) {
    const { table } = context.home;
    const listedAt = iso(context.home.clock.nowMs());
    const { totals, rebuilding, ...page } = await inboxPage(context, input);
    const stored = await incidents.getMany(
      table,
      page.items.map(({ entry, id }) => ({ resourceId: entry.id, id })),
    );
    const items = page.items.flatMap(({ entry, alike }, i) => {
      const incident = stored[i];
      return incident ? { ...incidentViewOf(context, incident, entry), alike } : [];
    });
    return { items, cursor: page.cursor, totals, listedAt, rebuilding };
  },
});

export const listClosedIncidents = onCollection({
  method: "GET",
  path: "/collections/{id}/closed-incidents",
  summary: "List a collection's closed incidents, latest first",
  needs: "viewer",
  input: pageInput,
  output: pageOf(incidentView),
  async run(context, { limit, cursor }) {
    const { table } = context.home;
    const page = await table.queryIndex("i2", {
      pk: closedIncidentsPk(context.collection.id),
      reverse: true,
      limit,
      cursor,
    });
    const rows = await table.getMany(page.items.map(({ pk, sk }) => ({ pk, sk })));
    const closed = rows.flatMap((row) => (row ? incidents.fromRow(row) : [])).filter(({ closedAt }) => closedAt);
    const ids = [...new Set(closed.map(({ resourceId }) => resourceId))];
    const links = new Map<string | undefined, Link | undefined>(
      (
        await linkRecords.getMany(
          table,
          ids.map((id) => ({ id })),
        )
      ).map((link) => [link?.id, link]),
    );
    const items = closed.flatMap((incident) => {
      const link = links.get(incident.resourceId);
      return link ? incidentViewOf(context, incident, link) : [];
    });
    return { items, cursor: page.cursor };
  },
});

export async function requireIncident({ home, link }: OnLink, id: string): Promise<Incident> {
  const incident = id.length < 100 ? await incidents.get(home.table, { resourceId: link.id, id }) : undefined;
  if (!incident) throw new RefusalError("not-found", `There is no incident with the id "${id.slice(0, 60)}".`);
  return incident;
}

export const getIncident = onLink({
  method: "GET",
  path: "/incidents/{id}",
  summary: "Show an incident, and where its link is cited",
  needs: "viewer",
  input: {},
  output: incidentView.extend(citationFields),
  run: async (context, { id }) => ({
    ...incidentViewOf(context, await requireIncident(context, id), context.link),
    ...(await citationFieldsOf(context.home.table, context.link)),
  }),
});
