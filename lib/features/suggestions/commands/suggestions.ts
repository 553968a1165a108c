import type { InputOf } from "../../../app/registry.ts";
import { actOnEach } from "../../../cli/each.ts";
import type { Session } from "../../../cli/session.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { chunks, collect } from "../../../ports/many.ts";
import { MOST_DECISIONS, type SuggestionView } from "../operations/index.ts";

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
