// Narrows a collection's catalogue.

import { z } from "zod";
import { hostOf } from "../page/address.ts";
import { masked } from "../page/credentials.ts";
import type { Entry } from "../store/catalogue.ts";

export const searchInput = {
  q: z.string().max(200).optional().describe("Words that the address, title, owner or tags must all hold."),
  host: z.string().max(253).optional(),
  owner: z.string().max(254).optional(),
  tag: z.string().max(100).optional(),
};

type Search = z.infer<z.ZodObject<typeof searchInput>>;

/** Without case or accents. */
const folded = (text: string): string =>
  (/^[ -~]*$/.test(text) ? text : text.normalize("NFKD").replace(/\p{M}/gu, "")).toLowerCase();

export function matcher({ q = "", host, owner, tag }: Search): (entry: Entry) => boolean {
  const words = folded(q).split(/\s+/).filter(Boolean);
  const wantedHost = host?.toLowerCase();
  const wantedOwner = owner?.toLowerCase();
  return (entry) => {
    if (wantedOwner && entry.owner?.toLowerCase() !== wantedOwner) return false;
    if (tag && !entry.tags?.includes(tag)) return false;
    if (wantedHost && !(entry.url.includes(wantedHost) && hostOf(entry.url) === wantedHost)) return false;
    if (words.length === 0) return true;
    // Only what is shown is searched, or a credential could be guessed a letter at a time.
    const text = folded(
      masked([entry.url, entry.title, entry.pageTitle, entry.owner, String(entry.tags ?? "")]).join(" "),
    );
    return words.every((word) => text.includes(word));
  };
}
