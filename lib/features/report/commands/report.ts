import { saveWhole } from "../../../cli/files.ts";
import { followJob } from "../../../cli/jobs.ts";
import { refuseUnwritable } from "../../../cli/reports.ts";
import type { Session } from "../../../cli/session.ts";
import { nameOf, periodOf, summaryOf } from "../sections.tsx";

export type ReportOptions = Readonly<{ out?: string; months?: number; by: "month" | "owner" | "guide" }>;

export async function report(session: Session, id: string, { out, months, by }: ReportOptions): Promise<void> {
  if (out !== undefined) await refuseUnwritable(out);
  await followJob(session, await session.call("makeReport", { id, months }), "links counted");
  const { report: made } = await session.call("getReport", { id });
  if (!made) return;
  await session.print(
    ["name", "watched", "broken", "fixed", "accepted", "mended", "medianDaysToFix", "medianDaysToMend"],
    made[`${by}s`].map((row) => ({ ...row, name: nameOf(row) })),
    "There are none to list.",
  );
  session.say(`${periodOf(made)}. ${summaryOf(made)}`);
  if (out === undefined) return;
  await saveWhole(out, [Buffer.from((await session.call("getReportFile", { id })).html)]);
  session.say(`Wrote ${out}.`);
}
