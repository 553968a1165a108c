import type { InputOf } from "../../../app/registry.ts";
import { actOnEach } from "../../../cli/each.ts";
import { followJob, rowsOfJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { chunks, collect } from "../../../ports/many.ts";
import { counted } from "../../../stats/figures.ts";
import { MOST_DECISIONS, type SuggestionView } from "../../suggestions/operations/suggestions.ts";
import type { DiscoveryRow } from "../follow.ts";
import type { DiscoveryResult } from "../operations/discovery.ts";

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

export async function list(session: Session, id: string, state: SuggestionView["state"]): Promise<void> {
  await session.print<SuggestionView>(
    [
      "url",
      "score",
      "title",
      { name: "sources", value: ({ mentions }) => [...new Set(mentions.map(({ source }) => source))] },
      { name: "foundOn", value: ({ mentions }) => mentions[0]?.url, csvOnly: true },
      { name: "date", value: ({ mentions }) => mentions[0]?.date },
    ],
    session.all("listSuggestions", { id, state }),
    `No suggestion is ${state}.`,
  );
}

export async function decide(
  session: Session,
  id: string,
  action: InputOf<"decideSuggestions">["action"],
  urls: readonly string[],
  all = false,
): Promise<number | undefined> {
  if (all === urls.length > 0) throw new RefusalError("invalid", "Give either the suggestions' addresses or --all.");
  const columns = ["url", "state", "title"] as const;
  const act = async (some: string[]): Promise<SuggestionView[]> =>
    (await session.call("decideSuggestions", { id, action, urls: some })).items;
  if (!all) return actOnEach(session, columns, urls, async (url) => (await act([url]))[0] as SuggestionView);

  const waiting = (await collect(session.all("listSuggestions", { id }))).map(({ url }) => url);
  const writer = await session.rows<SuggestionView>(columns);
  for (const some of chunks(waiting, MOST_DECISIONS)) for (const row of await act(some)) writer.write(row);
  if (waiting.length === 0) session.say("No suggestion is waiting.");
  return undefined;
}
