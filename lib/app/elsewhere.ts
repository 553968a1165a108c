// Offers a link's fix to the caller's other collections that still hold its old address.
import { z } from "zod";
import { lookAtReplacement, warningOrRefusal } from "../pipeline/curation/replacement.ts";
import { RefusalError } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import { findByUrls } from "../store/memberships.ts";
import { atLeast, roleIn } from "./access.ts";
import { startBatch } from "./batches/start.ts";
import { collectionsOf } from "./collections.ts";
import { jobView } from "./jobs/job.ts";
import { force, warning } from "./new-address.ts";
import { type OnLink, onLink } from "./operation.ts";

const MOST_FORMER_ADDRESSES = 10;

const holderView = z.object({ id: z.string(), url: z.string(), collectionId: z.string(), collection: z.string() });
type Holder = z.infer<typeof holderView>;

/** Only collections that the caller curates are looked in, so nothing is learnt of any other. */
async function holdersOf(context: OnLink): Promise<Holder[]> {
  const { home, actor, link } = context;
  const urls = [...new Set(link.formerUrls?.slice(-MOST_FORMER_ADDRESSES))].filter((url) => url !== link.url);
  const others = (urls.length > 0 ? await collectionsOf(context) : []).filter(
    ({ id }) => id !== link.collectionId && atLeast(roleIn(actor, id), "curator"),
  );
  const found = await mapLimited(others, 16, async ({ id: collectionId, name }) => {
    const ids = await findByUrls(home.table, collectionId, urls);
    return urls.flatMap((url, at) => (ids[at] ? { id: ids[at], url, collectionId, collection: name } : []));
  });
  return found.flat().sort((a, b) => a.collection.localeCompare(b.collection));
}

export const listElsewhere = onLink({
  method: "GET",
  path: "/resources/{id}/elsewhere",
  summary: "List the links in your other collections that still have an address which this link has left",
  needs: "curator",
  input: {},
  output: z.object({ items: z.array(holderView) }),
  run: async (context) => ({ items: await holdersOf(context) }),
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
    const { home, link } = context;
    const chosen = (await holdersOf(context)).filter(({ id }) => ids?.includes(id) ?? true);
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
