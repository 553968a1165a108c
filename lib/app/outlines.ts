// The stored HTML of links, as trees on which selectors can be tried.
import type { Outline } from "../page/html/outline.ts";
import { lowest } from "../ports/many.ts";
import type { Home } from "../settings/home.ts";
import type { Entry } from "../store/catalogue/entry.ts";
import { linksOf } from "../store/catalogue/read.ts";
import { visitAt } from "../store/link-state.ts";
import { heads } from "../store/records/head.ts";
import { type Visit, visits, visitsOf } from "../store/records/visit.ts";
import { loadBody, loadPage } from "../store/snapshots.ts";
import type { InCollection, OnLink } from "./operation.ts";

const LIMITS = { versions: 6, visitsBack: 1000, linksListed: 20_000, pagesTried: 100 } as const;

export type Version = Readonly<{ visit: Visit; outline: Outline }>;

/** Undefined where the stored body is not the HTML that the selectors would be applied to. */
export async function outlineAt({ blobs }: Home, visit: Visit): Promise<Version | undefined> {
  const page = visit.rendered || visit.fleeting ? undefined : await loadPage(blobs, visit);
  const body = page?.kind === "html" ? await loadBody(blobs, visit) : undefined;
  if (!body) return undefined;
  const [{ outlineOf }, { decodeText }] = await Promise.all([
    import("../page/html/outline.ts"),
    import("../page/charset.ts"),
  ]);
  const { url, contentType } = visit.exchange;
  const outline = await outlineOf(decodeText(body, contentType), url, contentType);
  return outline.isFramed ? undefined : { visit, outline };
}

/** The latest versions of the page itself, newest first. An error page is not one of them. */
export async function versionsOf({ home, link }: OnLink, most: number = LIMITS.versions): Promise<Version[]> {
  const distinct = new Map<string, Visit>();
  let looked = 0;
  for await (const visit of visits.all(home.table, { ...visitsOf(link.id), reverse: true })) {
    const { fingerprint, exchange, assessment, judged } = visit;
    const isPage = exchange.url === link.url && (judged ?? assessment).condition === "ok";
    if (isPage && fingerprint !== undefined && !distinct.has(fingerprint)) distinct.set(fingerprint, visit);
    if (distinct.size >= most || ++looked >= LIMITS.visitsBack) break;
  }
  const versions = await Promise.all([...distinct.values()].map((visit) => outlineAt(home, visit)));
  return versions.filter((version) => version !== undefined);
}

async function* firstLinks(home: Home, collectionId: string): AsyncGenerator<Entry> {
  let listed = 0;
  for await (const entry of linksOf(home, collectionId)) {
    yield entry;
    if (++listed >= LIMITS.linksListed) return;
  }
}

/** The last good pages of some of a collection's links, one at a time. Ids are random, so the lowest are a fair sample. */
export async function* sampledOutlines({ home, collection }: InCollection): AsyncGenerator<Outline> {
  const sample = await lowest(firstLinks(home, collection.id), LIMITS.pagesTried, ({ id, standing }) =>
    standing?.condition === "ok" ? id : undefined,
  );
  for (const { id } of sample) {
    const visit = await visitAt(home.table, id, (await heads.get(home.table, { resourceId: id }))?.goodAt);
    const version = visit && (await outlineAt(home, visit));
    if (version) yield version.outline;
  }
}
