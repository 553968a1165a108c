import type { InputOf } from "../../../app/registry.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { asked, type Ctx, idOf } from "../../../console/env.ts";
import { withQuery } from "../../../console/frame/viewing.ts";

export type Filter = Omit<InputOf<"exportChanges">, "id" | "format">;

export const filterOf = (c: Ctx): Filter =>
  Object.fromEntries(["since", "until", "state", "term", "group", "q", "owner"].map((name) => [name, asked(c, name)]));

/** An address under the list's own that keeps its filter and its page, so that a form can lead back to them. */
export const listPath = (c: Ctx, rest = ""): string =>
  withQuery(collectionPath({ id: idOf(c) }, `/changes${rest}`), { ...filterOf(c), cursor: asked(c, "cursor") });
