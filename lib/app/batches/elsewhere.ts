// Offers the new addresses of a bulk move or a rewrite to the caller's other collections that still hold the old ones.
import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import { groupBy } from "../../ports/many.ts";
import { grouped } from "../../stats/figures.ts";
import { asReplaced } from "../../store/citations/state.ts";
import { linkRecords } from "../../store/records/link.ts";
import { type Holder, holdersOf } from "../elsewhere.ts";
import { jobView } from "../jobs/job.ts";
import { type Context, onOwn } from "../operation.ts";
import { batchId, requireBatch } from "./find.ts";
import { targetsIn } from "./record.ts";
import { startBatch } from "./start.ts";

/** Each address is looked up in each other collection, within one request. */
const MOST_ADDRESSES = 5000;

type Offer = Holder & Readonly<{ newUrl: string; anchor?: string }>;

/** Only a new address that its link still has is offered. */
async function offersOf(context: Context, id: string): Promise<Offer[] | "too-many"> {
  const batch = await requireBatch(context, id);
  const [collectionId = ""] = batch.collectionIds;
  if (batch.action !== "move" && batch.action !== "rewrite") return [];
  const targets = (await targetsIn(context.home, batch, collectionId)).filter(
    ({ reason, proxies }) => !reason && !proxies,
  );
  if (targets.length > MOST_ADDRESSES) return "too-many";
  const byUrl = new Map(targets.map((target) => [target.url ?? "", target]));
  const holders = groupBy(await holdersOf(context, collectionId, [...byUrl.keys()]), ({ url }) => url);
  const held = [...holders.keys()].flatMap((url) => byUrl.get(url) ?? []);
  const links = await linkRecords.getMany(context.home.table, held);
  return held.flatMap(({ url = "", newUrl }, at) => {
    const link = links[at] && asReplaced(links[at]);
    if (!link || link.url !== newUrl) return [];
    return (holders.get(url) ?? []).map((holder) => ({ ...holder, newUrl, anchor: link.anchor }));
  });
}

export const listBatchElsewhere = onOwn({
  method: "GET",
  path: "/batches/{id}/elsewhere",
  summary: "List your other collections that still have addresses which a bulk move or a rewrite has replaced",
  needs: "curator",
  input: { id: batchId },
  output: z.object({
    items: z.array(z.object({ collectionId: z.string(), collection: z.string(), links: z.int() })),
    isTooLarge: z
      .boolean()
      .optional()
      .describe(`It covers over ${grouped(MOST_ADDRESSES)} links, so none was looked for.`),
  }),
  async run(context, { id }) {
    const offers = await offersOf(context, id);
    if (offers === "too-many") return { items: [], isTooLarge: true };
    const items = [...groupBy(offers, ({ collectionId }) => collectionId)].map(([collectionId, some]) => ({
      collectionId,
      collection: some[0]?.collection ?? "",
      links: some.length,
    }));
    return { items: items.sort((a, b) => a.collection.localeCompare(b.collection)) };
  },
});

export const repeatBatchElsewhere = onOwn({
  method: "POST",
  path: "/batches/{id}/elsewhere",
  summary: "Give those collections the same new addresses. The job's rows give each outcome, and it can be undone",
  status: 202,
  needs: "curator",
  input: { id: batchId, collectionIds: z.array(z.string().max(40)).max(1000).optional().describe("Only these.") },
  output: jobView,
  async run(context, { id, collectionIds }) {
    const offers = await offersOf(context, id);
    if (offers === "too-many")
      throw new RefusalError(
        "too-large",
        `That decision covers over ${grouped(MOST_ADDRESSES)} links. Make it again in each of the other collections.`,
      );
    const chosen = offers.filter(({ collectionId }) => collectionIds?.includes(collectionId) ?? true);
    if (chosen.length === 0)
      throw new RefusalError(
        "conflict",
        "None of your other collections holds an address that this decision replaced.",
      );
    return startBatch(
      context,
      { action: "share" },
      chosen.map(({ collection: _, ...target }) => target),
    );
  },
});
