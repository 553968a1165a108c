// The pages and records that an alert names, so that whoever reads it knows where the link has to be mended.
import { shorten } from "../page/text.ts";
import { take } from "../ports/many.ts";
import type { Table } from "../ports/table.ts";
import { citingOwnerOf, MOST_OWNERS_OF_A_LINK, ownerKeyOf, ownerKeysOf } from "../store/citations/owners.ts";
import { citationsOf } from "../store/citations/read.ts";
import { ownedOf, summaryOf } from "../store/citations/summary.ts";
import type { Alert, CitingPlace } from "../store/records/alert.ts";
import type { Link } from "../store/records/link.ts";

/** A message names so many for each link, and counts the rest. */
const MOST_NAMED = 3;
const MOST_READ = 1000;
const NAME_CHARS = 120;
const MOST_URL_CHARS = 500;

type Citing = Pick<Alert, "owners" | "citedBy" | "citationCount">;

/** The first few places of each owner, since each of them may be sent the alert. */
export async function citingOf(table: Table, link: Link): Promise<Citing> {
  const places = new Map<string, CitingPlace>();
  const counts = new Map<string, number>();
  for (const citation of await take(citationsOf(table, link), MOST_READ)) {
    const { title, url, recordId } = citation;
    const owner = citingOwnerOf(citation)?.name;
    const [key, ownerKey] = [JSON.stringify([title, url, recordId]), ownerKeyOf(owner ?? "")];
    const count = counts.get(ownerKey) ?? 0;
    const hasRoom = count < MOST_NAMED && places.size < MOST_OWNERS_OF_A_LINK;
    if (!(title || url || recordId) || places.has(key) || !hasRoom) continue;
    counts.set(ownerKey, count + 1);
    places.set(key, {
      title: title && shorten(title, NAME_CHARS),
      url: url && url.length <= MOST_URL_CHARS ? url : undefined,
      recordId: recordId && shorten(recordId, NAME_CHARS),
      owner,
    });
  }
  const cited = places.size > 0 && { citedBy: [...places.values()], citationCount: summaryOf(link).count };
  return { owners: ownedOf(link).owners, ...cited };
}

/** The alert with only the places that a message names. Those of `owner`, a name or an address, come first. */
export function withFirstPlaces({ owners = [], ...alert }: Alert, owner = ""): Alert {
  const theirs = owners.filter((each) => ownerKeysOf({ owners: [each] }).includes(ownerKeyOf(owner)));
  const isTheirs = (place: CitingPlace): number =>
    Number(theirs.some(({ name }) => ownerKeyOf(name) === ownerKeyOf(place.owner ?? "")));
  return { ...alert, citedBy: alert.citedBy?.toSorted((a, b) => isTheirs(b) - isTheirs(a)).slice(0, MOST_NAMED) };
}
