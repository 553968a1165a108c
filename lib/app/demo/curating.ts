// What the demonstration's curator has done with the core's own tools: made the collections, and mended some links.
import { csvLine } from "../../formats/csv.ts";
import type { DemoContext, DemoSteps } from "./part.ts";
import { DEMO_COLLECTIONS, HISTORY_DAYS, urlOf } from "./sites.ts";

type Tools = Pick<DemoContext, "call" | "finish">;

async function addCollection({ call, finish }: Tools, key: keyof typeof DEMO_COLLECTIONS): Promise<string> {
  const { name, description, pages } = DEMO_COLLECTIONS[key];
  const { id } = await call("createCollection", { name, description });
  const rows = pages
    .filter(({ isUnlisted }) => !isUnlisted)
    .map(({ address, title, record = `${title} [online resource]` }, at) =>
      csvLine([urlOf({ address }), title, `b${1040 + 7 * at}`, record]),
    );
  const text = [csvLine(["URL", "Title", "Record id", "Record title"]), ...rows].join("");
  await finish(call("startImport", { id, text, source: "catalogue.csv" }));
  return id;
}

export const addCollections = async (tools: Tools): Promise<DemoContext["ids"]> => ({
  history: await addCollection(tools, "history"),
  rivers: await addCollection(tools, "rivers"),
});

const replacing =
  (old: string, address: string): DemoSteps[number] =>
  async ({ call, ids }) => {
    const { items } = await call("listResources", { id: ids.history, q: old });
    for (const { id } of items) await call("updateResource", { id, url: urlOf({ address }) });
  };

export const CURATING: DemoSteps = {
  async [HISTORY_DAYS]({ call, ids: { history: id } }) {
    await call("createSubscription", { id, target: "links@library.example", changes: "weekly" });
    await call("setMember", { id, email: "local@library.example", role: "curator" });
    await call("setMember", { id, email: "schools@library.example", role: "viewer" });
  },
  68: replacing("poor-law.example", "poor-law.example/workhouses"),
  38: replacing("family-history.example/census", "family-history.example/research/census"),
  1: replacing("railway-quarter.example", "railway-quarter.example/records/staff"),
};
