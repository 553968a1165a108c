import type { InputOf } from "../../../app/registry.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { asked, type Ctx, idOf } from "../../../console/env.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { startOfDay } from "../../../console/frame/zone.ts";

export type Filter = Omit<InputOf<"exportChanges">, "id" | "format">;

export const filterOf = (c: Ctx): Filter =>
  Object.fromEntries(["since", "until", "state", "term", "group", "q", "owner"].map((name) => [name, asked(c, name)]));

/** The days of a filter are the reader's own, from the start of the first to the end of the last. */
export const withTimes = (filter: Filter): Filter => ({
  ...filter,
  since: startOfDay(filter.since),
  until: startOfDay(filter.until, 1),
});

/** An address under the list's own that keeps its filter and its page, so that a form can lead back to them. */
export const listPath = (c: Ctx, rest = ""): string =>
  withQuery(collectionPath({ id: idOf(c) }, `/changes${rest}`), { ...filterOf(c), cursor: asked(c, "cursor") });
