// Pages that have moved for good, and accepting their new addresses.
import { z } from "zod";
import { RefusalError } from "../ports/errors.ts";
import type { Entry } from "../store/catalogue/entry.ts";
import { entriesFromRows } from "../store/catalogue/from-rows.ts";
import { entryOf } from "../store/catalogue/lists.ts";
import { Catalogue } from "../store/catalogue/open.ts";
import { sumOf } from "../store/catalogue/sorted-list.ts";
import { moveOf } from "../store/health.ts";
import { linkRecords } from "../store/records/link.ts";
import { refuseIfTooMany, type Target } from "./batches/record.ts";
import { startBatch } from "./batches/start.ts";
import { linkIds } from "./fields.ts";
import { jobView } from "./jobs/job.ts";
import { typedAddress } from "./new-address.ts";
import { type InCollection, onCollection } from "./operation.ts";
import { MOST_ITEMS, pageInput, pageOf, pageOfLinks } from "./paging.ts";
import { searchInput } from "./search.ts";

export const listMoves = onCollection({
  method: "GET",
  path: "/collections/{id}/moves",
  summary: "List the links that redirect permanently to a healthy page. Permalinks are left out",
  needs: "viewer",
  input: { ...searchInput, ...pageInput },
  output: pageOf(
    z.object({ id: z.string(), url: z.string(), movedTo: z.string(), title: z.string().optional() }),
  ).extend({ total: z.int() }),
  async run({ home, collection }, input) {
    const catalogue = new Catalogue(home, collection.id);
    const { items, cursor } = await pageOfLinks(catalogue, input, "moves");
    return {
      items: items.map((entry) => {
        const { id, url, title = entry.pageTitle } = entry;
        return { id, url, movedTo: moveOf(entry) ?? url, title };
      }),
      cursor,
      total: sumOf(await catalogue.count("moves", input)),
    };
  },
});

function targetOf(collectionId: string, entry: Entry): Target {
  const [link, movedTo] = [{ id: entry.id, collectionId, url: entry.url }, moveOf(entry)];
  if (movedTo === undefined) return { ...link, reason: "Its latest visit did not find it moved to a healthy page." };
  try {
    const { url: newUrl, anchor } = typedAddress(movedTo);
    return { ...link, newUrl, anchor };
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    return { ...link, reason: error.message };
  }
}

async function namedTargets({ home, collection }: InCollection, ids: readonly string[]): Promise<Target[]> {
  const unique = [...new Set(ids)];
  const links = await linkRecords.getMany(
    home.table,
    unique.map((id) => ({ id })),
  );
  const own = unique.filter((_, at) => links[at]?.collectionId === collection.id);
  const entries = new Map((await entriesFromRows(home.table, collection.id, own)).map((entry) => [entry.id, entry]));
  return unique.map((id) => {
    const entry = entries.get(id);
    return entry ? targetOf(collection.id, entry) : { id, reason: `"${collection.name}" has no such link.` };
  });
}

export const acceptMoves = onCollection({
  method: "POST",
  path: "/collections/{id}/moves",
  summary: "Give links the addresses that they have moved to. The job's rows give each outcome, and it can be undone",
  status: 202,
  needs: "curator",
  input: {
    ids: linkIds.min(1).max(MOST_ITEMS).optional(),
    all: z.boolean().optional().describe("Instead of `ids`: all that match the filters."),
    total: z.int().optional().describe("How many you saw match. If another number do, nothing is changed."),
    ...searchInput,
  },
  output: jobView,
  async run(context, { ids, all = false, total, ...search }) {
    const { home, collection } = context;
    if (all === (ids !== undefined)) throw new RefusalError("invalid", "Give either the links' `ids` or `all`.");
    if (ids) return startBatch(context, { action: "move" }, await namedTargets(context, ids));
    const targets: Target[] = [];
    for await (const line of new Catalogue(home, collection.id).lines("moves", search))
      refuseIfTooMany(targets.push(targetOf(collection.id, entryOf(line))));
    if ((total ?? targets.length) !== targets.length)
      throw new RefusalError("conflict", "The list has changed since you saw it. Look at it again.");
    return startBatch(context, { action: "move" }, targets);
  },
});
