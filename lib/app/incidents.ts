// The inbox, and the incidents in it.

import { z } from "zod";
import { PROBLEM_WORDS, severityRank } from "../judge/problems.ts";
import { hostOf } from "../page/address.ts";
import { masked } from "../page/credentials.ts";
import { versionOf } from "../pipeline/curation/decisions.ts";
import { iso } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import { type Entry, readCatalogue } from "../store/catalogue.ts";
import type { Collection } from "../store/records/collection.ts";
import { closedIncidentsPk, type Incident, incidents, RESOLUTIONS, TRIAGE_ACTIONS } from "../store/records/incident.ts";
import { type Resource, resources } from "../store/records/resource.ts";
import { publicIdOf } from "../store/records/visit.ts";
import { enterCollection } from "./access.ts";
import { collectionsOf } from "./collections.ts";
import { problem, sentences, time } from "./fields.ts";
import { type Context, type OnResource, onCollection, onOwn, onResource } from "./operation.ts";
import { pageInput, pageOf, slice } from "./paging.ts";
import { citationView } from "./resources.ts";
import { matcher, searchInput } from "./search.ts";

const OPEN_STATES = ["new", "confirmed", "snoozed"] as const;
type OpenState = (typeof OPEN_STATES)[number];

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

function openState(confirmed: boolean | undefined, snoozedUntil: string | undefined, now: string): OpenState {
  if (confirmed) return "confirmed";
  return (snoozedUntil ?? "") > now ? "snoozed" : "new";
}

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

type Listed = Readonly<{
  collectionId: string;
  entry: Entry;
  id: string;
  state: OpenState;
  group: string;
  key: string;
}>;

async function openIn(context: Context, collection: Collection, wanted: (entry: Entry) => boolean): Promise<Listed[]> {
  const now = iso(context.home.clock.nowMs());
  const entries = (await readCatalogue(context.home, collection.id)).filter(
    (entry) => entry.standing?.incident && wanted(entry),
  );
  return entries.flatMap((entry) => {
    const incident = entry.standing?.incident;
    if (!incident) return [];
    const group = `${100 + severityRank(incident.problem)} ${hostOf(entry.url)}`;
    const state = openState(incident.confirmed, incident.snoozedUntil, now);
    return {
      collectionId: collection.id,
      entry,
      id: incident.id,
      state,
      group,
      key: `${group} ${masked(entry.url).slice(0, 200)} ${entry.id}`,
    };
  });
}

export const incidentFilters = {
  collection: z.string().optional().describe("An id or a name. The default is every collection that you may see."),
  state: z.enum(OPEN_STATES).optional(),
  problem: problem.optional(),
  ...searchInput,
};

/** Those that match the filters, in any state. */
export async function openIncidents(
  context: Context,
  filters: z.infer<z.ZodObject<typeof incidentFilters>>,
): Promise<Listed[]> {
  const collections = filters.collection
    ? [await enterCollection(context.home.table, context.actor, filters.collection, "viewer")]
    : await collectionsOf(context);
  const matches = matcher(filters);
  const wanted = (entry: Entry): boolean =>
    (!filters.problem || entry.standing?.incident?.problem === filters.problem) && matches(entry);
  return (await mapLimited(collections, 8, (collection) => openIn(context, collection, wanted))).flat();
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
  }),
  async run(context, input) {
    const { table } = context.home;
    const listedAt = iso(context.home.clock.nowMs());
    const open = await openIncidents(context, input);

    const totals = { new: 0, confirmed: 0, snoozed: 0 };
    for (const { state } of open) totals[state]++;
    const listed = open
      .filter(({ state }) => (input.state ?? state) === state)
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    const alike = new Map<string, number>();
    const shown = listed.filter(({ group }) => {
      const place = (alike.get(group) ?? 0) + 1;
      alike.set(group, place);
      return place <= (input.mostAlike ?? place);
    });

    const page = slice(shown, ({ key }) => key, input);
    const stored = await incidents.getMany(
      table,
      page.items.map(({ entry, id }) => ({ resourceId: entry.id, id })),
    );
    const items = page.items.flatMap(({ entry, group }, i) => {
      const incident = stored[i];
      return incident ? { ...incidentViewOf(context, incident, entry), alike: alike.get(group) ?? 1 } : [];
    });
    return { items, cursor: page.cursor, totals, listedAt };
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
    const links = new Map<string | undefined, Resource | undefined>(
      (
        await resources.getMany(
          table,
          ids.map((id) => ({ id })),
        )
      ).map((resource) => [resource?.id, resource]),
    );
    const items = closed.flatMap((incident) => {
      const link = links.get(incident.resourceId);
      return link ? incidentViewOf(context, incident, link) : [];
    });
    return { items, cursor: page.cursor };
  },
});

export async function requireIncident({ home, resource }: OnResource, id: string): Promise<Incident> {
  const incident = id.length < 100 ? await incidents.get(home.table, { resourceId: resource.id, id }) : undefined;
  if (!incident) throw new RefusalError("not-found", `There is no incident with the id "${id.slice(0, 60)}".`);
  return incident;
}

export const getIncident = onResource({
  method: "GET",
  path: "/incidents/{id}",
  summary: "Show an incident, and where its link is cited",
  needs: "viewer",
  input: {},
  output: incidentView.extend({ citations: z.array(citationView).readonly() }),
  run: async (context, { id }) => ({
    ...incidentViewOf(context, await requireIncident(context, id), context.resource),
    citations: context.resource.citations,
  }),
});
