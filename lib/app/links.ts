// Operations on a collection's links, many at a time.

import { z } from "zod";
import { readAddress } from "../formats/links/address.ts";
import type { LinkEntry } from "../formats/links/entry.ts";
import { isAddress, masked } from "../page/credentials.ts";
import { iso } from "../ports/clock.ts";
import { idFrom } from "../ports/ids.ts";
import { lowest, mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { type Entry, inboxItemOf } from "../store/catalogue/entry.ts";
import { type HostCount, hostsOf } from "../store/catalogue/hosts.ts";
import { addressKeyOf } from "../store/catalogue/lists.ts";
import { Catalogue } from "../store/catalogue/open.ts";
import {
  batchesOf,
  countLinks,
  type LinkFilter,
  linksOf,
  linksShownAs,
  selectionOf,
  totalsOf,
} from "../store/catalogue/read.ts";
import { sumOf } from "../store/catalogue/sorted-list.ts";
import { HEALTHS, healthOf } from "../store/health.ts";
import { addLinks } from "../store/links.ts";
import { type Head, heads } from "../store/records/head.ts";
import { noteList } from "../store/records/list.ts";
import { makeDue } from "../store/schedule.ts";
import { atLeast, roleIn } from "./access.ts";
import { recordActivity } from "./activity.ts";
import { refuseIfTooMany, type Target } from "./batches/record.ts";
import { condition, line, moment, problem, time, typedUrl, verdict } from "./fields.ts";
import { defineJob, jobView, startJob } from "./jobs/job.ts";
import { onCollection } from "./operation.ts";
import { keyAfter, lastPageCursorOf, MOST_ITEMS, pageInput, pageOf, pageOfLinks, slice } from "./paging.ts";
import { searchInput } from "./search.ts";

export const linkStatusView = z
  .object({
    id: z.string(),
    url: z.string(),
    title: z.string().nullable().describe("The curator's, or else the page's own when it was last good."),
    health: z.enum(HEALTHS),
    condition: condition.nullable(),
    verdict: verdict.nullable(),
    visits: z.int(),
    lastVisitAt: time.nullable(),
    incident: z.object({ id: z.string(), problem, since: time }).nullable().describe("The open incident."),
    unconfirmed: z
      .object({ id: z.string(), problem, since: time })
      .optional()
      .describe("What the first check found, until a later visit confirms it. It can be decided like an incident."),
    vouched: z.object({ by: z.string(), until: time }).optional().describe("It counts as healthy on a curator's word."),
    movedTo: z.string().optional().describe("Where the address permanently redirects to."),
    owner: z.string().optional(),
    citingOwners: z.array(z.string()).optional().describe("Those who look after the pages that cite it."),
    tags: z.array(z.string()).readonly(),
  })
  .meta({ id: "Standing" });
export type LinkStatusView = z.infer<typeof linkStatusView>;

export function statusViewOf(entry: Entry, head: Head | undefined): LinkStatusView {
  const { id, url, title, pageTitle, owner, tags = [], standing } = entry;
  const item = inboxItemOf(entry);
  const found = item && { id: item.id, problem: item.problem, since: item.since };
  return {
    id,
    url,
    title: title ?? pageTitle ?? null,
    health: healthOf(entry),
    condition: head?.condition ?? null,
    verdict: head?.verdict ?? null,
    visits: head?.visits ?? 0,
    lastVisitAt: head?.lastVisitAt ?? null,
    incident: (standing?.incident && found) ?? null,
    unconfirmed: standing?.incident ? undefined : found,
    vouched: standing?.vouched,
    movedTo: standing?.movedTo,
    owner,
    citingOwners: entry.owners?.map(({ name }) => name),
    tags,
  };
}

export const health = z.enum(HEALTHS).optional();

/** The links that have any of these addresses, whole or as shown. */
async function linksAt(catalogue: Catalogue, urls: readonly string[], filter: LinkFilter): Promise<Entry[]> {
  const alike = await mapLimited([...new Set(masked(urls))].sort(), 1, (url) => linksShownAs(catalogue, url, filter));
  return alike.flat().filter((entry) => urls.some((url) => isAddress(entry.url, url)));
}

export async function allMatching(
  ports: Ports,
  collectionId: string,
  filters: Parameters<typeof linksOf>[2],
): Promise<Target[]> {
  refuseIfTooMany(await countLinks(ports, collectionId, filters));
  const found: Target[] = [];
  for await (const { id, url } of linksOf(ports, collectionId, filters)) found.push({ id, collectionId, url });
  return found;
}

export const digestOf = (links: readonly Target[]): string => idFrom(links.map(({ id }) => id).join());

export const listResources = onCollection({
  method: "GET",
  path: "/collections/{id}/resources",
  summary: "List or search a collection's links, in order of address, and say where each stands",
  needs: "viewer",
  input: {
    ...searchInput,
    health,
    url: z.string().max(8000).optional().describe("One link's address, whole or masked."),
    withDigest: z.boolean().optional().describe("Also give a `digest`, which reads all that match the filters."),
    ...pageInput,
  },
  output: pageOf(linkStatusView).extend({
    total: z.int(),
    lastPageCursor: z
      .string()
      .optional()
      .describe("Where `cursor` lies past the end of several pages: the last one's."),
    digest: z.string().optional().describe("Names exactly the links that match, for a batch on all of them."),
  }),
  async run({ home, actor, collection }, input) {
    const catalogue = new Catalogue(home, collection.id);
    // A stored address may be one that would be read differently today, such as a forwarder's.
    const typed = input.url ? [typedUrl(input.url), input.url] : undefined;
    // A viewer is not told whether a guess at a credential is right.
    const urls = atLeast(roleIn(actor, collection.id), "curator") ? typed : masked(typed);
    const found = urls && (await linksAt(catalogue, urls, input));
    const total = found?.length ?? sumOf(await catalogue.count("links", selectionOf(input)));
    const { items, cursor } = found ? slice(found, addressKeyOf, input) : await pageOfLinks(catalogue, input);
    const standing = await heads.getMany(
      home.table,
      items.map(({ id }) => ({ resourceId: id })),
    );
    const digest = input.withDigest ? digestOf(await allMatching(home, collection.id, input)) : undefined;
    const isPastTheEnd = items.length === 0 && total > 0 && !found;
    const lastPageCursor = isPastTheEnd ? await lastPageCursorOf(catalogue, input) : undefined;
    return { items: items.map((entry, i) => statusViewOf(entry, standing[i])), cursor, total, lastPageCursor, digest };
  },
});

export const listHosts = onCollection({
  method: "GET",
  path: "/collections/{id}/hosts",
  summary: "Count a collection's links by host, most first",
  needs: "viewer",
  input: { health, ...pageInput },
  output: pageOf(z.object({ host: z.string(), links: z.int(), conditions: z.array(condition) })),
  async run({ home, collection }, input) {
    const keyOf = ({ host, links }: HostCount): string => `${9e8 - links} ${host}`;
    const after = keyAfter(input.cursor) ?? "";
    const rankOf = (count: HostCount): string | undefined => (keyOf(count) > after ? keyOf(count) : undefined);
    return slice(await lowest(hostsOf(home, collection.id, input.health), input.limit + 1, rankOf), keyOf, input);
  },
});

const describedLink = z.strictObject({
  url: z.string().describe("A proxy's prefix is kept for the record, and taken off for visits."),
  cited: z.string().optional().describe("The address exactly as cited, if that differs."),
  title: z.string().optional().describe("What the link should lead to."),
  notes: z.string().optional(),
  tags: z.array(z.string()).readonly().optional(),
  owner: z.string().optional(),
  citedBy: z
    .strictObject({ recordId: z.string().optional(), title: z.string().optional(), url: z.string().optional() })
    .optional(),
  citedAt: moment.optional(),
});

function entryOf(link: string | z.infer<typeof describedLink>, index: number): LinkEntry {
  const { url, cited, citedAt, ...described } =
    typeof link === "string" ? ({ url: link } as z.infer<typeof describedLink>) : link;
  return {
    ...described,
    ...readAddress(url),
    ...(cited && { cited }),
    where: `item ${index + 1}`,
    citedAt: citedAt && iso(Date.parse(citedAt)),
  };
}

export const addResources = onCollection({
  method: "POST",
  path: "/collections/{id}/resources",
  summary: "Add links. A bad one is reported, and the rest go through",
  needs: "curator",
  input: {
    urls: z
      .array(z.union([z.string(), describedLink]))
      .max(MOST_ITEMS, `at most ${MOST_ITEMS} at a time; import a file for more`),
    source: line(2000).optional().describe("The name of the list that they come from."),
    dryRun: z.boolean().optional(),
  },
  output: z.object({
    items: z.array(
      z.object({
        url: z.string(),
        title: z.string().optional(),
        outcome: z.enum(["added", "duplicate", "invalid"]),
        reason: z.string().optional(),
        id: z.string().optional(),
      }),
    ),
  }),
  async run(context, { urls, source, dryRun }) {
    const added = await addLinks(context.home, context.collection.id, urls.map(entryOf), { source, dryRun });
    const count = added.filter(({ outcome }) => outcome === "added").length;
    if (source !== undefined && added.some(({ id }) => id) && !dryRun)
      await noteList(context.home.table, context.collection.id, source);
    if (count > 0 && !dryRun)
      await recordActivity(
        context,
        `added ${count} ${count === 1 ? "link" : "links"}${source ? ` from ${source}` : ""}`,
      );
    return { items: added.map(({ where: _, ...item }) => item) };
  },
});

export const checkAllJob = defineJob<{ collectionId: string }, { after: string }>({
  kind: "check-all",
  async *run(home, { input, checkpoint }) {
    const { collectionId } = input;
    for await (const { some, last, progress } of batchesOf(home, collectionId, 500, { after: checkpoint?.after })) {
      await makeDue(
        home,
        some.map(({ id }) => id),
      );
      yield { checkpoint: { after: last }, ...progress };
    }
    const totals = await totalsOf(home, collectionId);
    return { links: sumOf(totals) - totals.paused };
  },
});

export const checkCollection = onCollection({
  method: "POST",
  path: "/collections/{id}/check",
  summary: "Make every link due now. The visits follow at each host's pace",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  run: (context) => startJob(context, checkAllJob, { collectionId: context.collection.id }),
});
