// What `add` does for a list, beyond adding its links.
import { isLikelyReplaced } from "../app/imports/census.ts";
import type { ListRow } from "../app/imports/lists.ts";
import type { LinkEntry } from "../formats/links/entry.ts";
import { normalizeUrl } from "../page/address.ts";
import { suggestReplacing } from "./commands/lists.ts";
import { followJob, rowsOfJob } from "./jobs.ts";
import type { Session } from "./session.ts";

/** Answers with the entries to offer in place of those that it is given. */
export type MoveTaker = (entries: readonly LinkEntry[]) => Promise<readonly LinkEntry[]>;

/** A list that cites the address to which a link's page has moved has been corrected, and the link takes that address. */
export async function moveTakerFor(session: Session, id: string, dryRun?: boolean): Promise<MoveTaker> {
  const moves = new Map<string, Readonly<{ id: string; url: string }>>();
  for await (const move of session.all("listMoves", { id }))
    moves.set(normalizeUrl(move.movedTo) ?? move.movedTo, move);
  return async (entries) => {
    if (dryRun) return entries.map((entry) => ({ ...entry, url: moves.get(entry.url ?? "")?.url ?? entry.url }));
    const ids = entries.flatMap(({ url = "" }) => moves.get(url)?.id ?? []);
    if (ids.length > 0) await followJob(session, await session.call("acceptMoves", { id, ids }), "moves accepted");
    return entries;
  };
}

export async function newAmong(session: Session, id: string, names: readonly string[]): Promise<string[]> {
  const unknown = new Set(names);
  for await (const { name } of session.all("listImportedLists", { id })) unknown.delete(name);
  return [...unknown];
}

/** Asks of each list that has just been added whether it is a later version of another. */
export async function suggestEarlierLists(
  session: Session,
  collection: string,
  id: string,
  added: readonly string[],
): Promise<void> {
  const job = await followJob(session, await session.call("compareLists", { id }), "links compared");
  const lists = new Map<string | null, ListRow>();
  for await (const list of rowsOfJob<ListRow>(session, job)) lists.set(list.name, list);
  for (const source of added) {
    const { closest = null, shared = 0, links = 0 } = lists.get(source) ?? {};
    const earlier = lists.get(closest);
    if (earlier && isLikelyReplaced({ ...earlier, shared }, links) && !added.includes(earlier.name))
      suggestReplacing(session, collection, { source, likelyReplaces: { ...earlier, shared } });
  }
}
