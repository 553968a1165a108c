// What the demonstration's curator has done with the core's own tools: made the collections, and mended some links.
import type { Call } from "../registry.ts";
import type { DemoContext, DemoSteps } from "./part.ts";
import { DEMO_COLLECTIONS, HISTORY_DAYS, urlOf } from "./sites.ts";

async function addCollection(call: Call, key: keyof typeof DEMO_COLLECTIONS): Promise<string> {
  const { name, description, pages } = DEMO_COLLECTIONS[key];
  const { id } = await call("createCollection", { name, description });
  const urls = pages
    .filter(({ isUnlisted }) => !isUnlisted)
    .map(({ address, title, record = `${title} [online resource]` }, at) => ({
      url: urlOf({ address }),
      title,
      citedBy: { recordId: `b${1040 + 7 * at}`, title: record },
    }));
  await call("addResources", { id, urls, source: "catalogue.csv" });
  return id;
}

export const addCollections = async (call: Call): Promise<DemoContext["ids"]> => ({
  history: await addCollection(call, "history"),
  rivers: await addCollection(call, "rivers"),
});

const replacing =
  (old: string, address: string): DemoSteps[number] =>
  async ({ call, ids }) => {
    const { items } = await call("listResources", { id: ids.history, q: old });
    for (const { id } of items) await call("updateResource", { id, url: urlOf({ address }) });
  };

export const CURATING: DemoSteps = {
  [HISTORY_DAYS]: ({ call, ids }) => call("createSubscription", { id: ids.history, target: "links@library.example" }),
  68: replacing("poor-law.example", "poor-law.example/workhouses"),
  38: replacing("family-history.example/census", "family-history.example/research/census"),
  1: replacing("railway-quarter.example", "railway-quarter.example/records/staff"),
};
