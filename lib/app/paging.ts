// Lists come a page at a time. A cursor says where the last page ended, so edits between pages repeat or skip nothing else.

import { z } from "zod";
import { masked } from "../page/credentials.ts";
import type { Paged } from "../ports/table.ts";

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

/** A page of a list that is in memory and in ascending order of `keyOf`. */
export function slice<T>(
  sorted: readonly T[],
  keyOf: (item: T) => string,
  { limit, cursor }: Readonly<{ limit: number; cursor?: string }>,
): Paged<T> {
  const after = cursor === undefined ? undefined : Buffer.from(cursor, "base64url").toString();
  const start = after === undefined ? 0 : sorted.findIndex((item) => keyOf(item) > after);
  const items = start < 0 ? [] : sorted.slice(start, start + limit);
  const last = items.at(-1);
  const more = last !== undefined && last !== sorted.at(-1);
  return { items, cursor: more ? Buffer.from(keyOf(last)).toString("base64url") : undefined };
}

/** A page of links in order of address. Neither the order nor the cursor depends on a credential. */
export function sliceByAddress<T extends Readonly<{ id: string; url: string }>>(
  links: readonly T[],
  page: Parameters<typeof slice>[2],
): Paged<T> {
  const keyed = links.map((link) => ({ link, key: `${masked(link.url)} ${link.id}` }));
  const { items, cursor } = slice(
    keyed.sort((a, b) => (a.key < b.key ? -1 : 1)),
    ({ key }) => key,
    page,
  );
  return { items: items.map(({ link }) => link), cursor };
}

export const done = z.object({ done: z.literal(true) });
export const DONE = { done: true } as const;
