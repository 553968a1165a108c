// Offers a link's fix to the caller's other collections that still hold its old address.
import { z } from "zod";
import { lookAtReplacement, warningOrRefusal } from "../pipeline/curation/replacement.ts";
import { RefusalError } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import { asReplaced } from "../store/citations/state.ts";
import { findByUrls } from "../store/memberships.ts";
import { linkRecords } from "../store/records/link.ts";
import { atLeast, roleIn } from "./access.ts";
import { startBatch } from "./batches/start.ts";
import { collectionsOf } from "./collections.ts";
import { jobView } from "./jobs/job.ts";
import { force, warning } from "./new-address.ts";
import { type Context, type OnLink, onLink } from "./operation.ts";

const MOST_FORMER_ADDRESSES = 10;

const holderView = z.object({ id: z.string(), url: z.string(), collectionId: z.string(), collection: z.string() });
export type Holder = z.infer<typeof holderView>;

/** Only collections that the caller curates are looked in, so nothing is learnt of any other. */
export async function holdersOf(context: Context, ownCollectionId: string, urls: readonly string[]): Promise<Holder[]> {
  const { home, actor } = context;
  const others = (urls.length > 0 ? await collectionsOf(context) : []).filter(
    ({ id }) => id !== ownCollectionId && atLeast(roleIn(actor, id), "curator"),
  );
  const found = await mapLimited(others, 16, async ({ id: collectionId, name }) => {
    const ids = await findByUrls(home.table, collectionId, urls);
    const links = await linkRecords.getMany(
      home.table,
      ids.flatMap((id) => (id ? { id } : [])),
    );
    return links.flatMap((link) =>
      link && !link.mergedInto ? { id: link.id, url: link.url, collectionId, collection: name } : [],
    );
  });
  return found.flat().sort((a, b) => a.collection.localeCompare(b.collection));
}

function holdersOfFormer(context: OnLink): Promise<Holder[]> {
  const { collectionId, url, formerUrls } = asReplaced(context.link);
  const urls = [...new Set(formerUrls?.slice(-MOST_FORMER_ADDRESSES))].filter((former) => former !== url);
  return holdersOf(context, collectionId, urls);
}

export const listElsewhere = onLink({
  method: "GET",
  path: "/resources/{id}/elsewhere",
  summary: "List the links in your other collections that still have an address which this link has left",
  needs: "curator",
  input: {},
  output: z.object({ items: z.array(holderView) }),
  run: async (context) => ({ items: await holdersOfFormer(context) }),
});

export const replaceElsewhere = onLink({
  method: "POST",
  path: "/resources/{id}/elsewhere",
  summary: "Give those links this link's address. The job's rows give each outcome, and it can be undone",
  status: 202,
  needs: "curator",
  input: { ids: z.array(z.string().max(40)).max(1000).optional().describe("Only these of them."), force },
  output: jobView.extend({ warning }),
  async run(context, { ids, force }) {
    const [{ home }, link] = [context, asReplaced(context.link)];
    const chosen = (await holdersOfFormer(context)).filter(({ id }) => ids?.includes(id) ?? true);
    if (chosen.length === 0)
      throw new RefusalError("conflict", "None of your other collections holds an old address of this link.");
    const warning = force ? undefined : warningOrRefusal(await lookAtReplacement(home, context, link));
    const targets = chosen.map(({ collection: _, ...holder }) => ({
      ...holder,
      newUrl: link.url,
      anchor: link.anchor,
    }));
    return { ...(await startBatch(context, { action: "share" }, targets)), warning };
  },
});
