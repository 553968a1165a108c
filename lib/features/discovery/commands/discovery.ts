import { followJob, rowsOfJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { counted } from "../../../stats/figures.ts";
import type { DiscoveryRow } from "../follow.ts";
import type { DiscoveryResult } from "../operations/index.ts";

export type DiscoverOptions = Readonly<{ allLinks?: boolean; perDay?: number; daily?: "on" | "off" }>;

export async function discover(
  session: Session,
  id: string,
  { allLinks, perDay, daily }: DiscoverOptions,
): Promise<void> {
  if (daily) {
    const settings = await session.call("updateDiscovery", { id, perDay, daily: daily === "on" });
    await session.print(
      ["daily", "perDay", "fetchedToday"],
      [{ daily, perDay: settings.perDay, fetchedToday: settings.fetchedToday }],
    );
    return;
  }
  if (perDay !== undefined) await session.call("updateDiscovery", { id, perDay });
  const job = await followJob(session, await session.call("startDiscovery", { id, allLinks }), "discovering");
  await session.print(
    ["url", "outcome", "score", "title", { name: "foundOn", csvOnly: true }, "reason"],
    rowsOfJob<DiscoveryRow>(session, job),
  );
  const { fetched, suggested, more } = job.result as DiscoveryResult;
  if (fetched > 0)
    session.say(`Fetched ${counted(fetched, "link")}, and suggested ${suggested}: see "linkdrift suggestions".`);
  if (more) session.say("More links wait, because today's budget is spent or their host may not be asked just now.");
  else if (fetched === 0)
    session.say(
      `No new link was found.${allLinks ? "" : " --all-links follows those that the pages have had all along."}`,
    );
}
