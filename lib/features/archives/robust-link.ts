// Robust Links (Klein, Shankar and Van de Sompel 2018): an anchor that names a page, a copy of it, and the copy's date.
import { html } from "hono/html";
import type { ArchivedCopy } from "./copies.ts";

/** The anchor of a link that is `broken` leads to the copy. Any other leads to the page itself. */
export function robustLink(
  link: Readonly<{ url: string; title?: string; broken: boolean }>,
  copy: ArchivedCopy,
): string {
  const { url, title = copy.title ?? url, broken } = link;
  const date = copy.time.slice(0, 10);
  return String(
    html`<a href="${broken ? copy.url : url}" data-originalurl="${url}" data-versionurl="${copy.url}" data-versiondate="${date}">${title}</a>`,
  );
}
