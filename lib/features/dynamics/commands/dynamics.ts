import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { describeSurvival, MEASURES } from "../wording.ts";

export type ScheduleOptions = Readonly<{ minHours?: number; maxHours?: number }>;

export async function measure(session: Session, id: string, byPage = false): Promise<void> {
  await followJob(session, await session.call("measureDynamics", { id }), "pages measured");
  const { dynamics } = await session.call("getDynamics", { id });
  if (!dynamics) return;
  if (byPage) {
    await session.print(
      [
        "url",
        "revisits",
        "changeRate",
        "relevance",
        "stability",
        "newLinks",
        "newRelevantLinks",
        "goneLinks",
        "goneRelevantLinks",
      ],
      session.all("listDynamics", { id }),
    );
  } else if (session.options.format === "jsonl") await session.print([], [dynamics]);
  else {
    const rows = MEASURES.map(([field, measure]) => ({ measure, pages: 0, ...dynamics[field] }));
    await session.print<{ measure: string; pages: number; mean?: number; median?: number }>(
      ["measure", "pages", "mean", "median"],
      rows,
    );
  }
  session.say(describeSurvival(dynamics.survival));
}

export async function schedule(
  session: Session,
  id: string,
  choice: string | undefined,
  options: ScheduleOptions,
): Promise<void> {
  const { minHours, maxHours } = options;
  const bounded = minHours !== undefined || maxHours !== undefined;
  if (choice !== undefined && choice !== "adaptive" && choice !== "fixed")
    throw new RefusalError("invalid", 'Say "adaptive" or "fixed".');
  if (choice === "fixed" && bounded)
    throw new RefusalError("invalid", 'A fixed schedule has no bounds. "linkdrift set" changes its interval.');
  const changing = choice !== undefined || bounded;
  const { adaptive, everyHours, job, ...bounds } = await (changing
    ? session.call("setSchedule", { id, adaptive: choice !== "fixed", minHours, maxHours })
    : session.call("getSchedule", { id }));
  const result = changing && job ? (await followJob(session, job, "links rescheduled")).result : undefined;
  const row = { schedule: adaptive ? "adaptive" : "fixed", everyHours, ...(adaptive ? bounds : {}) };
  await session.print(["schedule", "everyHours", "minHours", "maxHours"], [row]);
  if (adaptive && result) {
    const [now, fixed] = [result.visitsPerDay, result.fixedVisitsPerDay].map((visits) =>
      Number(Number(visits).toFixed(1)),
    );
    session.say(
      `Visits a day: ${now}, where a fixed schedule makes ${fixed}. Intervals go on adapting as pages are watched.`,
    );
  }
}
