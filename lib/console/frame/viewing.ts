// What every component may know of the request that it is drawn for.
import { createContext, useContext } from "hono/jsx";
import { editableUrl } from "../../page/url.ts";
import type { Refused } from "../env.ts";

export type Viewing = Readonly<{ nowMs: number; url: URL; refused?: Refused }>;

export const ViewingContext = createContext<Viewing>({ nowMs: 0, url: new URL("http://localhost") });

export const useViewing = (): Viewing => useContext(ViewingContext);

type Query = Readonly<Record<string, string | number | undefined>>;

/** `path` with `query` laid over its own. A value that is undefined or empty takes the field away. */
export function withQuery(path: string | URL, query: Query): string {
  const url = editableUrl(path, "http://localhost");
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined || value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname + url.search + url.hash;
}
