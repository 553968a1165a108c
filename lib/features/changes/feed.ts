// The week's most notable changes as an Atom feed (RFC 4287).
import { html } from "hono/html";
import { oneLine } from "../../alerts/wording/inert.ts";
import { masked } from "../../page/credentials.ts";
import { iso, SECOND_MS } from "../../ports/clock.ts";
import type { Home } from "../../settings/home.ts";
import type { Collection } from "../../store/records/collection.ts";
import { lastWeek, listGroups } from "./listing.ts";
import { consolePathOf, type Html, MUTED, rowHtml } from "./markup.ts";
import type { ChangeRow } from "./row-shape.ts";
import { chosenRows, firstPlaceOf } from "./rows.ts";
import { headingOf } from "./wording.ts";

export const FEED_ENTRIES = 50;
/** A feed reader can wait longer than a person, and may not come back for hours. */
const PATIENCE_MS = 5 * SECOND_MS;

/** XML has no way to write these. */
const NOT_OF_XML = /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

/** `address` is the feed's own. */
export async function feedOf(home: Home, collection: Collection, address: URL): Promise<string> {
  const nowMs = home.clock.nowMs();
  const span = lastWeek(nowMs);
  const { rows, isUpToDate } = await chosenRows(home, collection, async () => {
    const { groups, isUpToDate } = await listGroups(home, collection, span, {}, PATIENCE_MS);
    return { places: groups.slice(0, FEED_ENTRIES).map(firstPlaceOf), isUpToDate };
  });
  const id = `urn:linkdrift:${collection.id}:changes`;
  // As a plain string, the content is escaped a second time, which is what `type="html"` asks for.
  const contentOf = (row: ChangeRow): string => String(html`<p style="${MUTED}">${row.url}</p>${rowHtml(row)}`);
  const entryOf = (row: ChangeRow): Html => html`<entry>
<id>${id}:${row.group}</id>
<title>${oneLine(headingOf(row), 200)}</title>
<updated>${row.time}</updated>
<link rel="alternate" type="text/html" href="${address.origin}${consolePathOf(collection.id, row, span)}"/>
${[...row.termsLost, ...row.termsGained].map((term) => html`<category term="${term}"/>`)}
<summary>${row.summary}</summary>
<content type="html">${contentOf(row)}</content>
</entry>
`;
  const updated =
    rows
      .map(({ time }) => time)
      .sort()
      .at(-1) ?? iso(nowMs);
  const feed = html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>${id}</id>
<title>What changed in ${collection.name}</title>
${!isUpToDate && html`<subtitle>Pages are still being compared, so this list is not yet whole.</subtitle>`}
<updated>${updated}</updated>
<author><name>linkdrift</name></author>
<link rel="self" type="application/atom+xml" href="${address.href}"/>
<link rel="alternate" type="text/html" href="${address.origin}/collections/${collection.id}/changes"/>
${masked(rows).map(entryOf)}</feed>
`;
  return String(feed).replace(NOT_OF_XML, "");
}
