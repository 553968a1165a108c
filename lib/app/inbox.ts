// Lists open incidents from the catalogues' indexes of them, worst first and across collections.
import { z } from "zod";
import { iso } from "../ports/clock.ts";
import { mapLimited, mergedByKey } from "../ports/many.ts";
import type { Paged } from "../ports/table.ts";
import { type Entry, inboxItemOf } from "../store/catalogue/entry.ts";
import { entryOf, groupOfKey } from "../store/catalogue/lists.ts";
import { Catalogue } from "../store/catalogue/open.ts";
import type { Line } from "../store/catalogue/segments.ts";
import { type IndexingProgress, ifUnready } from "../store/catalogue/unready.ts";
import { enterCollection } from "./access.ts";
import { collectionsOf } from "./collections.ts";
import { problem } from "./fields.ts";
import type { Context } from "./operation.ts";
import { keyAfter, slice } from "./paging.ts";
import { searchInput } from "./search.ts";

export const OPEN_STATES = ["new", "confirmed", "snoozed"] as const;
type OpenState = (typeof OPEN_STATES)[number];

export function openState(confirmed: boolean | undefined, snoozedUntil: string | undefined, now: string): OpenState {
  if (confirmed) return "confirmed";
  return (snoozedUntil ?? "") > now ? "snoozed" : "new";
}

const stateOf = (facet: string, now: string): OpenState | "unconfirmed" =>
  facet === "unconfirmed" ? facet : openState(facet === "confirmed", facet === "new" ? undefined : facet, now);

export const incidentFilters = {
  collection: z.string().optional().describe("An id or a name. The default is every collection that you may see."),
  state: z
    .enum([...OPEN_STATES, "unconfirmed"])
    .optional()
    .describe("`unconfirmed` is what the first check found, until a later visit confirms it."),
  withUnconfirmed: z.boolean().optional().describe("Count what is `unconfirmed` as `new`. Otherwise it is left out."),
  problem: problem.optional(),
  ...searchInput,
};
type Filters = z.infer<z.ZodObject<typeof incidentFilters>>;

function isWanted(facet: string, { state, withUnconfirmed }: Filters, now: string): boolean {
  const own = stateOf(facet, now);
  if (own !== "unconfirmed") return (state ?? own) === own;
  return state === own || (withUnconfirmed === true && (state ?? "new") === "new");
}

/** `rebuilding` is set when its catalogue is found not to be ready. It is then left out, and holds up no other. */
type Source = { collectionId: string; name: string; catalogue: Catalogue; rebuilding?: IndexingProgress };
type Found = Pick<Line, "key" | "json"> & Readonly<{ collectionId: string }>;

/** `id` is the incident's. */
export type OpenIncident = Readonly<{ collectionId: string; id: string; entry: Entry }>;

function incidentOf(found: Found): OpenIncident {
  const entry = entryOf(found);
  return { collectionId: found.collectionId, id: inboxItemOf(entry)?.id ?? "", entry };
}

async function sourcesOf(context: Context, { collection }: Filters): Promise<Source[]> {
  const collections = collection
    ? [await enterCollection(context.home.table, context.actor, collection, "viewer")]
    : await collectionsOf(context);
  return collections.map(({ id, name }) => ({ collectionId: id, name, catalogue: new Catalogue(context.home, id) }));
}

/** Whoever asks for one collection by name gets its error, since an empty list would say that all is well. */
function leaveOut(source: Source, { collection }: Filters, error: unknown): void {
  if (collection) throw error;
  source.rebuilding = ifUnready(error).progress;
}

function findIn(sources: readonly Source[], filters: Filters, now: string, after?: string): AsyncGenerator<Found> {
  async function* linesOf(source: Source): AsyncGenerator<Found> {
    const { collectionId, catalogue } = source;
    try {
      for await (const { key, facet, json } of catalogue.lines("incidents", { ...filters, after }))
        if (isWanted(facet, filters, now)) yield { key, json, collectionId };
    } catch (error) {
      leaveOut(source, filters, error);
    }
  }
  return mergedByKey(sources.filter(({ rebuilding }) => !rebuilding).map(linesOf));
}

export async function* openIncidents(context: Context, filters: Filters): AsyncGenerator<OpenIncident> {
  const now = iso(context.home.clock.nowMs());
  for await (const found of findIn(await sourcesOf(context, filters), filters, now)) yield incidentOf(found);
}

type LeftOut = IndexingProgress & Readonly<{ id: string; name: string }>;

/** `alike` counts the listed incidents that have the same host and problem. `totals` ignore the filter on state. */
export async function inboxPage(
  context: Context,
  { limit, cursor, mostAlike = Infinity, ...filters }: Filters & { limit: number; cursor?: string; mostAlike?: number },
): Promise<
  Paged<OpenIncident & { alike: number }> & {
    totals: Record<OpenState, number>;
    unconfirmed: number;
    rebuilding?: LeftOut[];
  }
> {
  const [sources, now] = [await sourcesOf(context, filters), iso(context.home.clock.nowMs())];
  const byState = { new: 0, confirmed: 0, snoozed: 0, unconfirmed: 0 };
  const countIn = (source: Source) =>
    source.catalogue.count("incidents", filters).catch((error) => leaveOut(source, filters, error));
  const facets = (await mapLimited(sources, 8, countIn)).map((counts) => counts ?? {});
  for (const [facet, count] of facets.flatMap(Object.entries)) byState[stateOf(facet, now)] += count;
  const { unconfirmed, ...totals } = byState;
  if (filters.withUnconfirmed) totals.new += unconfirmed;

  // The groups that the page begins and ends in are read whole, so that they can be counted.
  const after = keyAfter(cursor) ?? "";
  const [alike, shown] = [new Map<string, number>(), [] as Found[]];
  const isEmpty = !facets.flatMap(Object.keys).some((facet) => isWanted(facet, filters, now));
  for await (const found of isEmpty ? [] : findIn(sources, filters, now, groupOfKey(after))) {
    const group = groupOfKey(found.key);
    if (shown.length > limit && !alike.has(group)) break;
    const place = (alike.get(group) ?? 0) + 1;
    alike.set(group, place);
    if (found.key > after && place <= mostAlike && shown.length <= limit) shown.push(found);
  }
  const page = slice(shown, ({ key }) => key, { limit });
  const items = page.items.map((found) => ({ ...incidentOf(found), alike: alike.get(groupOfKey(found.key)) ?? 1 }));
  const leftOut = sources.flatMap(({ collectionId: id, name, rebuilding }) =>
    rebuilding ? { id, name, ...rebuilding } : [],
  );
  return { items, cursor: page.cursor, totals, unconfirmed, rebuilding: leftOut.length > 0 ? leftOut : undefined };
}
