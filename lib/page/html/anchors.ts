// Finds out whether a page has the anchors that fragments name. Few links have a fragment, so only theirs are read for it.
import { unescape as percentDecoded } from "node:querystring";
import { parseMarkup } from "./parse.ts";

/** Code hosts put this before the anchors of their users' documents, and a script then scrolls to them. */
const HOST_PREFIX = "user-content-";

/** For each fragment, whether a browser would find its place. Undefined when the markup is too long to be read through. */
export async function anchorsIn(
  html: string,
  fragments: readonly string[],
): Promise<Record<string, boolean> | undefined> {
  const names = new Set<string | undefined>();
  const readToEnd = await parseMarkup(html, {
    onopentag(tag, { id, name }) {
      names.add(id);
      if (tag === "a") names.add(name);
    },
  });
  const isThere = (name: string): boolean =>
    [name, HOST_PREFIX + name, HOST_PREFIX + name.toLowerCase()].some((form) => names.has(form));
  const found = fragments.map((fragment) => [fragment, isThere(fragment) || isThere(percentDecoded(fragment))]);
  return readToEnd ? Object.fromEntries(found) : undefined;
}
