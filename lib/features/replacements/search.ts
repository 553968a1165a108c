// One search for what could stand in for a lost page, and the row that keeps what it found.
import { type Iso, iso } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { recordType } from "../../ports/records.ts";
import { rowExists } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import { lastGoodVisit, wholePage } from "../../store/history.ts";
import type { LinkState } from "../../store/link-state.ts";
import { linkPk, linkRecords } from "../../store/records/link.ts";
import { ServiceError } from "../../web/contract.ts";
import { findArchivedCopy, mayAskArchive, openArchive } from "../archives/index.ts";
import { type Findings, findReplacements, type Lost } from "./find.ts";
import { siblingsOf } from "./siblings.ts";

export const BASES = ["snapshot", "archived-copy", "no-copy"] as const;
type Basis = (typeof BASES)[number];

/** The last search for `url`. All that it holds comes from pages that we fetched, and nothing from a search service. */
export type Search = Findings & Readonly<{ resourceId: string; url: string; searchedAt: Iso; basis: Basis }>;

export const searches = recordType<Search, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "replacements",
}));

async function bestCopy(
  home: Home,
  linkState: LinkState,
): Promise<Readonly<{ basis: Basis; copy?: Lost["copy"]; note?: string }>> {
  const good = await lastGoodVisit(home.table, linkState);
  const page = good && (await wholePage(home, good));
  if (good && page?.blocks.length) return { basis: "snapshot", copy: { page, finalUrl: good.exchange.finalUrl } };
  if (!mayAskArchive(home.settings, linkState.link.url)) return { basis: "no-copy" };
  try {
    const copy = await findArchivedCopy(home, openArchive({ web: home.web }), linkState);
    return copy?.page.blocks.length ? { basis: "archived-copy", copy } : { basis: "no-copy" };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return { basis: "no-copy", note: `No archived copy could be looked for. ${error.message}` };
  }
}

/** Answers with how many pages it found. */
export async function searchFor(home: Home, linkState: LinkState, signal?: AbortSignal): Promise<number> {
  const { table, web, clock } = home;
  const { link, collection } = linkState;
  const { id: resourceId, url, title } = link;
  const { basis, copy, note } = await bestCopy(home, linkState);
  const siblings = await siblingsOf(home, link, [title ?? "", copy?.page.title ?? ""]);
  const { ignoreRobots } = collection;
  const found = await findReplacements({ web, clock, ignoreRobots, signal }, { url, title, copy, siblings });
  const notes = note ? [note, ...found.notes] : found.notes;
  const search = { ...found, notes, resourceId, url, basis, searchedAt: iso(clock.nowMs()) };
  // The link may have been removed during the search.
  await guardPassed(
    table.transact([{ check: linkRecords.key(link), guard: rowExists }, { put: searches.toRow(search) }]),
  );
  return found.replacements.length;
}
