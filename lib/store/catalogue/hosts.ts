// Counts a collection's links by host.
import type { Condition } from "../../judge/terms.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Health } from "../health.ts";
import { hostFacetOf } from "./lists.ts";
import { Catalogue } from "./open.ts";
import { linksOf } from "./read.ts";

export type HostCount = Readonly<{ host: string; links: number; conditions: Condition[] }>;

/** The catalogue stores the counts of the unchecked links, which every overview shows. */
async function* facetsOf(ports: Ports, collectionId: string, health?: Health): AsyncGenerator<[string, number]> {
  if (health === "unchecked") yield* Object.entries(await new Catalogue(ports, collectionId).count("unchecked"));
  else for await (const entry of linksOf(ports, collectionId, { health })) yield [hostFacetOf(entry), 1];
}

/** In no useful order. A million links may be on half as many hosts, so little more than each host's name is held. */
export async function* hostsOf(ports: Ports, collectionId: string, health?: Health): AsyncGenerator<HostCount> {
  const counts = new Map<string, number>();
  const conditions = new Map<string, Condition[]>();
  for await (const [facet, links] of facetsOf(ports, collectionId, health)) {
    const [host = "", condition] = facet.split(" ") as [string?, (Condition | "")?];
    counts.set(host, (counts.get(host) ?? 0) + links);
    const known = conditions.get(host) ?? [];
    if (condition && !known.includes(condition)) conditions.set(host, known.concat(condition));
  }
  for (const [host, links] of counts) yield { host, links, conditions: conditions.get(host) ?? [] };
}
