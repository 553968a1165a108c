// The inbox's filters. They travel with each incident's address, so that "next" stays within them.
import type { OPEN_STATES } from "../../app/inbox.ts";
import type { InputOf } from "../../app/registry.ts";
import { asked, type Ctx } from "../env.ts";
import { withQuery } from "../frame/viewing.ts";

const NAMES = ["state", "collection", "problem", "q", "host", "mine"] as const;

export const filtersOf = (c: Ctx): Record<(typeof NAMES)[number], string | undefined> =>
  Object.fromEntries(NAMES.map((name) => [name, asked(c, name)])) as never;

export const filtered = (c: Ctx, path: string): string => withQuery(path, filtersOf(c));

export const inboxPath = (c: Ctx): string => filtered(c, "/incidents");

/** "My links" are those whose owner is the visitor's mail address. */
export const ownerAsked = (c: Ctx): string | undefined => (asked(c, "mine") ? c.var.actor.email : asked(c, "owner"));

type Search = InputOf<"listIncidents"> & Readonly<{ state: (typeof OPEN_STATES)[number] }>;

export function searchOf(c: Ctx): Search {
  const { state = "new", collection, problem, q, host } = filtersOf(c);
  return { collection, q, host, withUnconfirmed: true, owner: ownerAsked(c), ...({ state, problem } as Search) };
}

/** An incident's address, which keeps the inbox's filters. */
export const incidentPath = (c: Ctx, id: string, rest = ""): string => filtered(c, `/incidents/${id}${rest}`);
