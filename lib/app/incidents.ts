// The inbox, and the incidents in it.

import { z } from "zod";
import { PROBLEM_WORDS } from "../judge/problems.ts";
import { hostOf } from "../page/address.ts";
import { versionOf } from "../pipeline/curation/decisions.ts";
import { iso } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import type { Entry } from "../store/catalogue/entry.ts";
import { visitAt } from "../store/link-state.ts";
import { closedListOf, type Incident, incidents, RESOLUTIONS, TRIAGE_ACTIONS } from "../store/records/incident.ts";
import { type Link, linkRecords } from "../store/records/link.ts";
import { publicIdOf } from "../store/records/visit.ts";
import { latestInShards } from "../store/shards.ts";
import { findIncident } from "../store/unconfirmed.ts";
import { citationFields, citationFieldsOf } from "./citations.ts";
import { indexingProgress, problem, sentences, time } from "./fields.ts";
import { inboxPage, incidentFilters, OPEN_STATES, openState } from "./inbox.ts";
import { type Context, type OnLink, onCollection, onLink, onOwn } from "./operation.ts";
import { pageInput, pageOf } from "./paging.ts";

const READS_AT_ONCE = 50;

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
    state: z
      .enum([...OPEN_STATES, "unconfirmed", "closed"])
      .describe("`confirmed` means that a curator called it a real problem."),
    unconfirmed: z.boolean().optional().describe("No later visit has confirmed it, so no alert has been sent."),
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
  const { unconfirmed } = incident;
  const open = openState(triage?.action === "problem", triage?.until, iso(home.clock.nowMs()));
  return {
    ...{ id, collectionId, resourceId, url, host: hostOf(url), title: link.title ?? link.pageTitle, owner: link.owner },
    ...{ problem, summary: PROBLEM_WORDS[problem].description, reasons, since, openedAt, closedAt, resolution },
    state: closedAt ? "closed" : unconfirmed && !triage ? "unconfirmed" : open,
    unconfirmed,
    goodVisitId: goodAt && publicIdOf({ resourceId, dueAt: goodAt }),
    visitId: publicIdOf({ resourceId, dueAt: incident.shownAt }),
    version: versionOf(incident),
    decision: triage && { action: triage.action, by: triage.by, at: triage.at, until: triage.until },
  };
}

/** The title is the curator's, or else the one that the page had before the incident, whatever the link leads to now. */
export async function titledViewOf(context: Context, incident: Incident, link: Link): Promise<IncidentView> {
  const good = link.title ? undefined : await visitAt(context.home.table, link.id, incident.goodAt);
  return incidentViewOf(context, incident, { ...link, pageTitle: good?.title });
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
    unconfirmed: z.int().describe("How many are `unconfirmed`, under the other filters."),
    listedAt: time,
    rebuilding: z
      .array(indexingProgress.extend({ id: z.string(), name: z.string() }))
      .optional()
      .describe("The collections that are left out, because their indexes are being rebuilt."),
  }),
  async run(context, input) {
    const { table } = context.home;
    const listedAt = iso(context.home.clock.nowMs());
    const { totals, unconfirmed, rebuilding, ...page } = await inboxPage(context, input);
    const stored = await incidents.getMany(
      table,
      page.items.map(({ entry, id }) => ({ resourceId: entry.id, id })),
    );
    const items = await mapLimited([...page.items.entries()], READS_AT_ONCE, async ([i, { entry, id, alike }]) => {
      const incident = entry.standing?.incident ? stored[i] : await findIncident(table, id);
      return incident ? [{ ...incidentViewOf(context, incident, entry), alike }] : [];
    });
    return { items: items.flat(), cursor: page.cursor, totals, unconfirmed, listedAt, rebuilding };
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
    const page = await latestInShards(
      closedListOf(context.collection.id),
      { limit, cursor },
      (query) => table.queryIndex("i2", query),
      ({ indexSk }) => indexSk,
    );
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
    const items = await mapLimited(closed, READS_AT_ONCE, async (incident) => {
      const link = links.get(incident.resourceId);
      return link ? [await titledViewOf(context, incident, link)] : [];
    });
    return { items: items.flat(), cursor: page.cursor };
  },
});

export async function requireIncident({ home }: OnLink, id: string): Promise<Incident> {
  const incident = await findIncident(home.table, id);
  if (incident) return incident;
  const why = "If it awaited confirmation, the page has recovered or the link has been changed.";
  throw new RefusalError("not-found", `There is no incident with the id "${id.slice(0, 60)}". ${why}`);
}

export const getIncident = onLink({
  method: "GET",
  path: "/incidents/{id}",
  summary: "Show an incident, and where its link is cited",
  needs: "viewer",
  input: {},
  output: incidentView.extend(citationFields),
  run: async (context, { id }) => ({
    ...(await titledViewOf(context, await requireIncident(context, id), context.link)),
    ...(await citationFieldsOf(context.home.table, context.link)),
  }),
});
