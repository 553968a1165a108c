// What the registries last said of each domain. It is asked once, however many links and collections share the domain.

import { DAY_MS, type Iso, iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import type { Home } from "../../settings/home.ts";
import { fetchRegistries, lookUpDomain, type Registration, type Registries } from "./rdap.ts";

const DOMAIN_DAYS = { fresh: 30, freshNearExpiry: 2, expiring: 30, kept: 120, registriesFresh: 7 } as const;

export type Domain = Readonly<{
  domain: string;
  state: Registration["state"];
  registeredAt?: Iso;
  expiresAt?: Iso;
  beingDeleted?: boolean;
  checkedAt: Iso;
}>;

export const domains = recordType<Domain, { domain: string }>(
  ({ domain }) => ({ pk: `domain#${idFrom(domain)}`, sk: "registration" }),
  ({ checkedAt }) => ({ ttl: ttlAt(Date.parse(checkedAt) + DOMAIN_DAYS.kept * DAY_MS) }),
);

const registryLists = recordType<{ source: string; fetchedAt: Iso; registries: Registries }, { source: string }>(
  ({ source }) => ({
    pk: "rdap",
    sk: idFrom(source),
  }),
);

const daysFrom = (time: Iso, nowMs: number): number => (nowMs - Date.parse(time)) / DAY_MS;

/** Whether it is past, or within a month of, the end of its registration. */
export const isLapsing = ({ state, expiresAt, beingDeleted }: Domain, nowMs: number): boolean =>
  state === "unregistered" ||
  beingDeleted === true ||
  (expiresAt !== undefined && daysFrom(expiresAt, nowMs) > -DOMAIN_DAYS.expiring);

/** `troubledSince` is when one of its links last went wrong, which a change of owner would explain. */
export function isStale(known: Domain | undefined, nowMs: number, troubledSince = ""): boolean {
  if (!known || known.checkedAt < troubledSince) return true;
  return (
    daysFrom(known.checkedAt, nowMs) >= (isLapsing(known, nowMs) ? DOMAIN_DAYS.freshNearExpiry : DOMAIN_DAYS.fresh)
  );
}

export async function loadRegistries({ table, clock, web, settings }: Home): Promise<Registries> {
  const source = settings.services.rdapUrl ?? "";
  const known = await registryLists.get(table, { source });
  if (known && daysFrom(known.fetchedAt, clock.nowMs()) < DOMAIN_DAYS.registriesFresh) return known.registries;
  const registries = await fetchRegistries(web);
  await table.put(registryLists.toRow({ source, registries, fetchedAt: iso(clock.nowMs()) }));
  return registries;
}

export async function refreshDomain(
  { table, clock, web }: Home,
  registries: Registries,
  domain: string,
): Promise<void> {
  const answer = await lookUpDomain(web, registries, domain);
  const { registeredAtMs, expiresAtMs, beingDeleted } =
    answer.state === "registered" ? answer : ({} as Partial<Record<string, never>>);
  const [registeredAt, expiresAt] = [registeredAtMs, expiresAtMs].map((timeMs) =>
    timeMs === undefined ? undefined : iso(timeMs),
  );
  await table.put(
    domains.toRow({
      domain,
      state: answer.state,
      registeredAt,
      expiresAt,
      beingDeleted,
      checkedAt: iso(clock.nowMs()),
    }),
  );
}
