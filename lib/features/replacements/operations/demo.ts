// In the demonstration, replacements have been looked for wherever a page is missing.
import { atTheEnd, type DemoPart } from "../../../app/demo/part.ts";

export const demo = (): DemoPart => ({
  steps: atTheEnd(async ({ call, finish }, collection) => {
    const { items } = await call("listIncidents", { collection, problem: "not-found" });
    for (const { id } of items) await finish(call("findReplacements", { id }));
  }),
});
