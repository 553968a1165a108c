// The inbox, and a curator's decisions on what is in it.

import { z } from "zod";
import { PROBLEM_WORDS, severityRank } from "../judge/problems.ts";
import { type Entry, readCatalogue } from "../monitor/catalogue.ts";
import type { Collection } from "../monitor/records/collection.ts";
import {
  closedIncidentsPk,
  type Incident,
  incidents,
  RESOLUTIONS,
  TRIAGE_ACTIONS,
} from "../monitor/records/incident.ts";
import { type Resource, resources } from "../monitor/records/resource.ts";
import { publicIdOf } from "../monitor/records/visit.ts";
import { type Decision, decide, undoDecision } from "../monitor/triage.ts";
import { hostOf } from "../page/address.ts";
import { masked } from "../page/credentials.ts";
import { DAY_MS, iso } from "../ports/clock.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import { enterCollection } from "./access.ts";
import { recordActivity } from "./activity.ts";
import { collectionsOf } from "./collections.ts";
import { moment, problem, sentences, time, typedUrl } from "./fields.ts";
import { type Context, enterResource, type OnResource, onCollection, onOwn, onResource } from "./operation.ts";
import { pageInput, pageOf, slice } from "./paging.ts";
import { citationView } from "./resources.ts";
import { matcher, searchInput } from "./search.ts";

const OPEN_STATES = ["new", "confirmed", "snoozed"] as const;
type OpenState = (typeof OPEN_STATES)[number];
const DEFAULT_SNOOZE_DAYS = 7;

const incidentView = z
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

function viewOf(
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
    decision: triage && { action: triage.action, by: triage.by, at: triage.at, until: triage.until },
  };
}

type Listed = Readonly<{ entry: Entry; id: string; state: OpenState; group: string; key: string }>;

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
    return { entry, id: incident.id, state, group, key: `${group} ${masked(entry.url).slice(0, 200)} ${entry.id}` };
  });
}

export const listIncidents = onOwn({
  method: "GET",
  path: "/incidents",
  summary: "List open incidents, worst first, with those of one problem on one host together",
  needs: "viewer",
  input: {
    collection: z.string().optional().describe("An id or a name. The default is every collection that you may see."),
    state: z.enum(OPEN_STATES).optional(),
    problem: problem.optional(),
    mostAlike: z.int().min(1).optional().describe("List only this many of each host and problem."),
    ...searchInput,
    ...pageInput,
  },
  output: pageOf(
    incidentView.extend({ alike: z.int().describe("How many in this list have its host and problem.") }),
  ).extend({
    totals: z.record(z.enum(OPEN_STATES), z.int()).describe("By state, under the other filters."),
  }),
  async run(context, input) {
    const { table } = context.home;
    const collections = input.collection
      ? [await enterCollection(table, context.actor, input.collection, "viewer")]
      : await collectionsOf(context);
    const matches = matcher(input);
    const wanted = (entry: Entry): boolean =>
      (!input.problem || entry.standing?.incident?.problem === input.problem) && matches(entry);
    const open = (await mapLimited(collections, 8, (collection) => openIn(context, collection, wanted))).flat();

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
      return incident ? { ...viewOf(context, incident, entry), alike: alike.get(group) ?? 1 } : [];
    });
    return { items, cursor: page.cursor, totals };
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
      return link ? viewOf(context, incident, link) : [];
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
    ...viewOf(context, await requireIncident(context, id), context.resource),
    citations: context.resource.citations,
  }),
});

const decisionInput = {
  action: z.enum([...TRIAGE_ACTIONS, "undo"]).describe("`undo` takes back the latest decision."),
  until: moment.optional().describe(`For \`snooze\`. The default is ${DEFAULT_SNOOZE_DAYS} days from now.`),
  url: z.string().max(20_000).optional().describe("For `replace`."),
};
type DecisionInput = z.infer<z.ZodObject<typeof decisionInput>>;

function decisionOf({ action, until, url }: DecisionInput, nowMs: number): Decision | undefined {
  if (action === "undo") return undefined;
  if (action === "replace") {
    if (url === undefined) throw new RefusalError("invalid", "url: give the address that replaces the link.");
    return { action, url: typedUrl(url) };
  }
  if (action !== "snooze") return { action };
  const untilMs = until === undefined ? nowMs + DEFAULT_SNOOZE_DAYS * DAY_MS : Date.parse(until);
  if (untilMs <= nowMs) throw new RefusalError("invalid", "until: a snooze must end in the future.");
  return { action, until: iso(untilMs) };
}

function inWords(decision: Decision | undefined, url: string): string {
  if (!decision) return `undid the decision on ${url}`;
  if (decision.action === "replace") return `replaced ${url} with ${decision.url}`;
  if (decision.action === "snooze") return `snoozed ${url} until ${decision.until.slice(0, 10)}`;
  return { fine: `called ${url} fine`, problem: `called ${url} a real problem`, stop: `stopped watching ${url}` }[
    decision.action
  ];
}

async function decideOne(context: OnResource, id: string, input: DecisionInput): Promise<IncidentView> {
  const { home, actor, resource } = context;
  const decision = decisionOf(input, home.clock.nowMs());
  const before = await requireIncident(context, id);
  const after = await (decision ? decide(home, before, decision, actor.name) : undoDecision(home, before, actor.name));
  await recordActivity(context, inWords(decision, before.url), { resourceId: resource.id, incidentId: id });
  return viewOf(context, after, resource);
}

export const decideIncident = onResource({
  method: "POST",
  path: "/incidents/{id}/decision",
  summary: "Call an incident fine or a real problem, snooze it, replace or stop watching its link, or undo that",
  needs: "curator",
  input: decisionInput,
  output: incidentView,
  run: (context, input) => decideOne(context, input.id, input),
});

export const decideIncidents = onOwn({
  method: "POST",
  path: "/incidents/decisions",
  summary: "Make one decision on up to 100 incidents. One that is refused does not stop the rest",
  needs: "curator",
  input: {
    ids: z.array(z.string().max(100)).min(1).max(100),
    action: decisionInput.action.exclude(["replace"]),
    until: decisionInput.until,
  },
  output: z.object({
    items: z.array(z.object({ id: z.string(), incident: incidentView.optional(), refused: z.string().optional() })),
  }),
  async run(context, input) {
    const ids = [...new Set(input.ids)];
    // Nothing is decided unless the caller may decide all.
    const entered = await mapLimited(ids, 20, async (id) => ({ id, on: await enterResource(context, "curator", id) }));
    const items = await mapLimited(entered, 10, async ({ id, on }) => {
      try {
        return { id, incident: await decideOne(on, id, input) };
      } catch (error) {
        if (!(error instanceof RefusalError)) throw error;
        return { id, refused: messageOf(error) };
      }
    });
    return { items };
  },
});
