// Lists come a page at a time. A cursor says where the last page ended, so edits between pages repeat or skip nothing else.

import { z } from "zod";
import { take } from "../ports/many.ts";
import type { Paged } from "../ports/table.ts";
import type { Entry } from "../store/catalogue/entry.ts";
import { entryOf } from "../store/catalogue/lists.ts";
import type { Catalogue } from "../store/catalogue/open.ts";
import { type LinkFilter, selectionOf } from "../store/catalogue/read.ts";

export const MOST_ITEMS = 1000;

export const pageInput = {
  limit: z.int().min(1).max(MOST_ITEMS).default(100),
  cursor: z.string().max(8000).optional().describe("From the page before."),
};

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; cursor: z.ZodOptional<z.ZodString> }> {
  return z.object({ items: z.array(item), cursor: z.string().optional().describe("Absent on the last page.") });
}

const cursorAt = (key: string): string => Buffer.from(key).toString("base64url");

/** The key of the last item on the page before. */
export const keyAfter = (cursor: string | undefined): string | undefined =>
  cursor === undefined ? undefined : Buffer.from(cursor, "base64url").toString();

/** A page of a list that is in memory and in ascending order of `keyOf`. */
export function slice<T>(
  sorted: readonly T[],
  keyOf: (item: T) => string,
  { limit, cursor }: Readonly<{ limit: number; cursor?: string }>,
): Paged<T> {
  const after = keyAfter(cursor);
  const start = after === undefined ? 0 : sorted.findIndex((item) => keyOf(item) > after);
  const items = start < 0 ? [] : sorted.slice(start, start + limit);
  const last = items.at(-1);
  const more = last !== undefined && last !== sorted.at(-1);
  return { items, cursor: more ? cursorAt(keyOf(last)) : undefined };
}

/** A page of one of a catalogue's lists by address. */
export async function pageOfLinks(
  catalogue: Catalogue,
  { limit, cursor, ...filter }: LinkFilter & Parameters<typeof slice>[2],
  list: "links" | "moves" = "links",
): Promise<Paged<Entry>> {
  const lines = await take(catalogue.lines(list, selectionOf({ ...filter, after: keyAfter(cursor) })), limit + 1);
  const page = slice(lines, ({ key }) => key, { limit });
  return { ...page, items: page.items.map(entryOf) };
}

/** The cursor that leads to the last links of a list. Undefined if they all fit the first page. */
export async function lastPageCursorOf(
  catalogue: Catalogue,
  { limit, ...filter }: LinkFilter & Readonly<{ limit: number }>,
): Promise<string | undefined> {
  const [before, ...page] = await catalogue.last("links", selectionOf(filter), limit + 1);
  return before && page.length === limit ? cursorAt(before.key) : undefined;
}

export const done = z.object({ done: z.literal(true) });
export const DONE = { done: true } as const;
