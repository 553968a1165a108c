// The pages that a crawl has still to fetch. It keeps out of traps: calendars, filters and searches that have no end.
import { HashedSet } from "../../../../ports/hashed.ts";
import type { FoundLink } from "../connector.ts";

export const MOST_PAGES = 100_000;
/** So many pages of one shape in a row may bring nothing new, if they lead to each other, and if they do not. */
const MOST_BARREN = { chained: 30, other: 1000 };
const MOST_KEY_CHARS = 1000;

/** Addresses that act, or show a page again in another form. Following one could sign out, fill a basket or never end. */
const NOT_A_PAGE =
  /\/(?:log-?(?:in|out)|sign-?(?:in|out)|wp-admin|wp-login\.php|xmlrpc\.php|wp-json|cdn-cgi)(?:[/.?]|$)|[?&](?:replytocom|add[-_]to[-_]cart|share|oldid|diff|printable)=|[?&](?:action|do)=(?:edit|history|delete|log(?:in|out)|info|raw|purge)\b|[/=]Special(?::|%3A)/i;

/** `from` has the shapes of the last pages that led to it. A page that is listed or known has none, and is always fetched. */
export type Waiting = Readonly<{ key: string; from?: readonly string[] }>;

/** What the pages of one template have in common: their path without its numbers, and whether they have a query. */
const shapeOf = (key: string): string => key.replace(/\?.*/, "?").replace(/(?<!:\d*)\d+/g, "#");

/** A relative link that a server answers at any depth makes a path that repeats itself. */
function isLoop(key: string): boolean {
  const parts = new URL(key).pathname.split("/").filter((part) => /\D/.test(part));
  return parts.some((part) => parts.filter((other) => other === part).length > 2);
}

export class Frontier {
  readonly #queue: Waiting[] = [];
  readonly #queued = new Set<string>();
  readonly #done = new Set<string>();
  readonly #barren = new Map<string, number>();
  readonly #citations = new HashedSet();
  /** The first address of each shape that was left out as a trap. */
  readonly traps = new Map<string, string>();
  #at = 0;
  isFull = false;

  get size(): number {
    return this.#queue.length;
  }

  add(key: string, from?: readonly string[]): void {
    if (this.#queued.has(key)) return;
    this.isFull = this.#queue.length >= MOST_PAGES;
    if (this.isFull) return;
    this.#queued.add(key);
    this.#queue.push({ key, from });
  }

  isDone(key: string): boolean {
    return this.#done.has(key);
  }

  next(): Waiting | undefined {
    while (this.#at < this.#queue.length) {
      const waiting = this.#queue[this.#at++] as Waiting;
      const { key, from } = waiting;
      if (this.#done.has(key)) continue;
      if (!from) return waiting;
      const shape = shapeOf(key);
      if ((this.#barren.get(shape) ?? 0) < MOST_BARREN[from.includes(shape) ? "chained" : "other"]) return waiting;
      if (!this.traps.has(shape)) this.traps.set(shape, key);
    }
    return undefined;
  }

  /** Notes that a page has been fetched. `links` are absent if it was not read. */
  finish({ key, from = [] }: Waiting, links?: readonly FoundLink[]): void {
    this.#done.add(key);
    if (!links) return;
    const shape = shapeOf(key);
    const novel = links.filter(({ toPage, cited, text }) => !toPage && this.#citations.add(`${cited} ${text}`));
    // An index cites nothing itself, and is worth reading for as long as the pages that it leads to do.
    if (novel.length > 0) for (const each of [shape, ...from.slice(0, 1)]) this.#barren.delete(each);
    else this.#barren.set(shape, (this.#barren.get(shape) ?? 0) + 1);
    const trail = [shape, ...from.slice(0, 1)];
    for (const { toPage, isNofollow } of links) {
      if (!toPage || this.#queued.has(toPage)) continue;
      if (!isNofollow && toPage.length <= MOST_KEY_CHARS && !NOT_A_PAGE.test(toPage) && !isLoop(toPage))
        this.add(toPage, trail);
    }
  }
}
