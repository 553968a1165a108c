import { typedUrl } from "../../../app/fields.ts";
import { findLink } from "../../../cli/find.ts";
import type { Session } from "../../../cli/session.ts";
import { fileSource } from "../../../formats/source.ts";
import { archiveKeyOf } from "../../../formats/warc/captures.ts";
import { type Capture, readCaptures } from "../../../formats/warc/read.ts";
import { look, PATIENCE_MS } from "../../../pipeline/look.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Home } from "../../../settings/home.ts";
import { allCollections } from "../../../store/collections.ts";
import { findByAddress } from "../../../store/links.ts";
import { loadWatched, type Watched } from "../../../store/watched.ts";
import { ServiceError } from "../../../web/contract.ts";
import { type ArchiveChoice, mayAskArchive, openArchive } from "../../archives/index.ts";
import { datePassages } from "../date.ts";
import type { Version } from "../observed.ts";
import { type DatedPassage, SHORTEST_PASSAGE_CHARACTERS, WITHOUT_HISTORY } from "../passage.ts";
import { archivedVersions, capturedVersions, storedVersions } from "../versions.ts";

export type DateOptions = ArchiveChoice & Readonly<{ from?: readonly string[]; collection?: string }>;

/** Other spellings of the address are used only if the files lack this one, since they may be other pages. */
async function* capturesOf(session: Session, url: string, paths: readonly string[]): AsyncGenerator<Capture> {
  const sources = await Promise.all(paths.map((path) => fileSource(path)));
  let found = false;
  for await (const capture of readCaptures(sources, {
    keep: (other) => other === url,
    onProblem: ({ file, offset, message }) => session.say(`${file}, at byte ${offset}: ${message}`),
  })) {
    found ||= capture.status === 200;
    yield capture;
  }
  if (!found) yield* readCaptures(sources, { keep: (other) => archiveKeyOf(other) === archiveKeyOf(url) });
}

async function watchedAnywhere(home: Home, url: string): Promise<Watched | undefined> {
  const { table } = home;
  for (const { id } of await allCollections(table)) {
    const resourceId = await findByAddress(home, id, url);
    if (resourceId !== undefined) return loadWatched(table, resourceId);
  }
  return undefined;
}

/** The page as it is now, then our own copies, then the archive's from before those. */
async function* versionsOf(session: Session, url: string, choice: ArchiveChoice): AsyncGenerator<Version> {
  const home = await session.home("read");
  const { web, clock, settings } = home;
  const archive =
    mayAskArchive(settings, url, choice) && openArchive({ web, trusted: true, patienceMs: PATIENCE_MS }, choice);
  const watched = await watchedAnywhere(home, url);
  const seen = await look(web, { url: watched?.link.url ?? url, focus: watched?.focus, patienceMs: PATIENCE_MS });
  let oldestMs = clock.nowMs();
  if (seen.outcome === "deferred") session.say("The page cannot be visited just now.");
  else if (seen.page && seen.assessment.condition === "ok") yield { timeMs: oldestMs, page: seen.page };
  else
    session.say(
      `The page itself is of no use now (${seen.assessment.condition}). ${seen.assessment.reasons.join(" ")}`,
    );

  for await (const version of watched ? storedVersions(home, watched) : []) {
    oldestMs = version.timeMs;
    yield version;
  }
  try {
    for await (const version of archive ? archivedVersions(clock, archive, url, oldestMs - 1) : []) {
      session.progress.show(`reading the copies of ${new Date(version.timeMs).getUTCFullYear()}`);
      yield version;
    }
  } catch (error) {
    // An archive that was asked for by name must answer, or the dates would silently be too late.
    if (!(error instanceof ServiceError) || Object.values(choice).some(Boolean)) throw error;
    session.say(`The archive's copies were left out. ${error.message}`);
  }
}

async function storedDates(session: Session, id: string): Promise<readonly DatedPassage[] | undefined> {
  const { items, seenAt } = await session.call("getPassages", { id });
  return seenAt === undefined ? undefined : items;
}

/** A server's copies cannot be read from here, so it dates the link itself if it has any. */
async function serverDates(session: Session, url: string): Promise<readonly DatedPassage[] | undefined> {
  for await (const { id } of session.all("listCollections", {})) {
    const [link] = (await session.call("listResources", { id, url })).items;
    const dated = link && (await storedDates(session, link.id));
    if (dated) return dated;
  }
  return undefined;
}

async function datesOf(
  session: Session,
  typed: string,
  options: DateOptions,
): Promise<readonly DatedPassage[] | undefined> {
  const { collection, from, archive, archiveIt, timemap } = options;
  if (collection !== undefined) return storedDates(session, (await findLink(session, collection, typed)).id);
  const url = typedUrl(typed);
  if (from) return datePassages(capturedVersions(capturesOf(session, url, from)));
  const asksServer = session.server !== undefined && (archive ?? archiveIt ?? timemap) === undefined;
  const stored = asksServer ? await serverDates(session, url) : undefined;
  return stored ?? datePassages(versionsOf(session, url, { archive, archiveIt, timemap }));
}

export async function date(session: Session, typed: string, options: DateOptions): Promise<void> {
  const passages = await datesOf(session, typed, options);
  if (!passages)
    throw new RefusalError(
      "not-found",
      `There is no healthy copy of ${typed} to date. Check the address, or give --from a file that has one.`,
    );
  const none = `The page has no passage of ${SHORTEST_PASSAGE_CHARACTERS} characters or more.`;
  await session.print(
    [
      "firstSeen",
      "after",
      "by",
      "method",
      { name: "editedAt", csvOnly: true },
      { name: "confidence", csvOnly: true },
      "text",
    ],
    passages,
    none,
  );
  if (passages.some(({ method }) => method !== "observed")) session.say(WITHOUT_HISTORY);
}
