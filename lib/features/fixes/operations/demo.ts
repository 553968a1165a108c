// In the demonstration, two new addresses have been written into the library's guides, and a third is waiting.
import type { DemoPart, DemoSteps } from "../../../app/demo/part.ts";

const fix: DemoSteps[number] = async ({ call, finish, ids: { history: id } }) => {
  const { items } = await call("listSources", { id });
  const source = items.find(({ kind }) => kind === "wordpress")?.id ?? "";
  await call("connectSource", { id, source, user: "linkdrift", password: "made up" });
  await finish(call("startFix", { id }));
  await finish(call("rescanSource", { id, source }));
};

export const demo = (): DemoPart => ({ steps: { 67: fix, 38: fix } });
