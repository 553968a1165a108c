// A snapshot keeps a file as it was read at the time, which may have been as bare bytes, as lines, or in part.
import type { Page } from "../page/page.ts";
import { readHere } from "../page/reader-thread.ts";
import type { Blobs } from "../ports/blobs.ts";
import { wasCutOff } from "../web/visit/body.ts";
import type { Visit } from "./records/visit.ts";
import { loadBody, loadPage } from "./snapshots.ts";

const mayReadBetter = ({ format, unread, kind, cutShort, markup }: Page): boolean =>
  !format && !unread && (kind === "pdf" ? cutShort === true : Object.keys(markup.tags).length === 0);

/** The visit's page as it would be read today, under the fingerprint that it was stored with. */
export async function loadCurrentPage(blobs: Blobs, visit: Visit, stored?: Page): Promise<Page | undefined> {
  const page = stored ?? (await loadPage(blobs, visit));
  const body = page && mayReadBetter(page) ? await loadBody(blobs, visit) : undefined;
  if (!page || !body) return page;
  const { finalUrl: url, contentType } = visit.exchange;
  const cutShort = wasCutOff(visit.exchange) || (visit.archive !== undefined && page.kind !== "pdf" && page.cutShort);
  const fresh = await readHere(body, { url, contentType, cutShort });
  return fresh.format ? { ...fresh, fingerprint: page.fingerprint } : page;
}
