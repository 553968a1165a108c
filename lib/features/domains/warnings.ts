// Which of a collection's domains are about to lapse or have changed hands, and telling its curators once.

import { post } from "../../alerts/outbox.ts";
import { administrator, subscriber, TOPIC } from "../../alerts/recipients.ts";
import { subscriptionsOf } from "../../alerts/subscribers.ts";
import { DAY_MS, type Iso, iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { batches, groupBy, mapLimited } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import { sum } from "../../stats/descriptive.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { ownerKeyOf, ownerKeysOf } from "../../store/citations/owners.ts";
import { newestVisitsFirst } from "../../store/history.ts";
import { editLink } from "../../store/links.ts";
import { type Collection, collectionPk } from "../../store/records/collection.ts";
import { linkRecords } from "../../store/records/link.ts";
import { mayAskAbout } from "../../web/public.ts";
import { registeredDomainOf } from "./rdap.ts";
import { type Domain, domains, isLapsing } from "./registrations.ts";

/** Worst first. */
export const WARNINGS = ["registered-anew", "lapsed", "expiring"] as const;
type Warning = (typeof WARNINGS)[number];

/** Most owners renew in the last month, so curators are not written to until this close to the end. */
const TELL_WITHIN_DAYS = 14;
const MOST_LISTED = 50;
const NOT_FOR_SALE = /\.(gov|edu|mil|int)$/;

type LinkOnDomain = Pick<Entry, "id" | "url" | "addedAt">;

export type DomainInUse = Readonly<{
  domain: string;
  /** For each set of owners, how many of their links are on it, and the first of them. */
  owners: readonly Readonly<{ keys: readonly string[]; count: number; url: string }>[];
  /** Only the links that a warning may concern: all if it is unregistered, or those added before it was registered. */
  links: readonly LinkOnDomain[];
  /** When the latest of their open incidents began. */
  troubledSince?: Iso;
  known?: Domain;
}>;
export type Warned = Readonly<{ warning: Warning; reason: string }>;

/** What a collection was last told of a domain. */
const notices = recordType<
  { collectionId: string; domain: string; reason: string },
  { collectionId: string; domain: string }
>(({ collectionId, domain }) => ({ pk: collectionPk(collectionId), sk: `domain#${idFrom(domain)}` }));

/** Whether the link's name still led to a server at its latest visit. */
async function hasServer(table: Table, { id, url }: LinkOnDomain): Promise<boolean> {
  for await (const { archive, exchange } of newestVisitsFirst(table, id)) {
    if (archive === undefined)
      return exchange.url === url && (exchange.failure?.kind !== "dns" || !!exchange.redirects);
  }
  return false;
}

/** A name that leads to a server is registered somewhere, whatever the registry that was asked says. */
async function believed(
  table: Table,
  known: Domain | undefined,
  links: readonly LinkOnDomain[],
): Promise<Domain | undefined> {
  if (known?.state !== "unregistered") return known;
  for (const link of links) if (await hasServer(table, link)) return { ...known, state: "unknown" };
  return known;
}

/** The domains that RDAP may be asked about, in alphabetical order. */
export async function domainsOf(
  { table, settings }: Home,
  entries: AsyncIterable<Entry> | Iterable<Entry>,
): Promise<DomainInUse[]> {
  const found = new Map<
    string,
    {
      domain: string;
      owners: { keys: string[]; count: number; url: string }[];
      links: LinkOnDomain[];
      troubledSince?: Iso;
      known?: Domain;
    }
  >();
  for await (const some of batches(entries, 1000)) {
    const askable = some.filter(({ url, paused }) => !paused && mayAskAbout(settings, "rdapUrl", url));
    const groups = [...groupBy(askable, ({ url }) => registeredDomainOf(url))].flatMap(([domain, links]) =>
      domain ? { domain, links } : [],
    );
    const known = await domains.getMany(table, groups);
    for (const [at, { domain, links }] of groups.entries()) {
      const one = found.get(domain) ?? { domain, owners: [], links: [], known: known[at] };
      found.set(domain, one);
      for (const entry of links) {
        const { id, url, addedAt, standing } = entry;
        const keys = ownerKeysOf(entry);
        const isConcerned = one.known?.state === "unregistered" || addedAt < (one.known?.registeredAt ?? "");
        if (isConcerned) one.links.push({ id, url, addedAt });
        const share = one.owners.find((other) => other.keys.join() === keys.join());
        if (share) share.count++;
        else one.owners = [...one.owners, { keys, count: 1, url }];
        if ((standing?.incident?.since ?? "") > (one.troubledSince ?? ""))
          one.troubledSince = standing?.incident?.since;
      }
    }
  }
  const all = [...found.values()].sort((a, b) => (a.domain < b.domain ? -1 : 1));
  await mapLimited(all, 16, async (one) => {
    one.known = await believed(table, one.known, one.links);
  });
  return all;
}

const addedBeforeRegistration = ({ links, known }: DomainInUse): LinkOnDomain[] =>
  links.filter(({ addedAt }) => addedAt < (known?.registeredAt ?? ""));

/** A link that was given this address after the registration, as when its site moved to a new domain, lost nothing by it. */
async function hadAddressAt({ table }: Home, { id, url }: LinkOnDomain, time: Iso): Promise<boolean> {
  const link = await linkRecords.get(table, { id });
  if (!link?.formerUrls?.length) return link !== undefined;
  for await (const visit of newestVisitsFirst(table, id)) {
    if (visit.time < time && !visit.archive) return registeredDomainOf(visit.exchange.url) === registeredDomainOf(url);
  }
  return false;
}

/** Marks the links whose domain was registered anew, for the judge to weigh at their next visits. */
export async function markRegisteredAnew(home: Home, standing: DomainInUse): Promise<void> {
  const reregisteredAt = standing.known?.registeredAt ?? "";
  for (const link of addedBeforeRegistration(standing)) {
    const before = await linkRecords.get(home.table, link);
    if (before?.reregisteredAt === reregisteredAt || !(await hadAddressAt(home, link, reregisteredAt))) continue;
    await editLink(home, link.id, (storedLink) =>
      storedLink.url === link.url ? { ...storedLink, reregisteredAt } : storedLink,
    );
  }
}

export async function warningOf({ table, clock }: Home, standing: DomainInUse): Promise<Warned | undefined> {
  const { domain, known } = standing;
  if (!known) return undefined;
  const [registered, expires] = [known.registeredAt?.slice(0, 10), known.expiresAt?.slice(0, 10)];
  const older = await linkRecords.getMany(table, addedBeforeRegistration(standing));
  if (older.some((link) => link?.reregisteredAt !== undefined))
    return {
      warning: "registered-anew",
      reason: `${domain} was registered anew on ${registered}, so it may have a new owner.`,
    };
  if (known.state === "unregistered") {
    const risk = NOT_FOR_SALE.test(domain) ? "" : " Anyone can buy it.";
    return { warning: "lapsed", reason: `${domain} is not registered.${risk}` };
  }
  if (known.beingDeleted)
    return { warning: "lapsed", reason: `${domain} was not renewed, and is about to be released.` };
  if (!isLapsing(known, clock.nowMs())) return undefined;
  return {
    warning: "expiring",
    reason: `${domain} is paid for only until ${expires}, and will lapse unless its owner renews it.`,
  };
}

type News = DomainInUse & Warned;

function letterAbout({ name }: Collection, news: readonly News[]): Readonly<{ subject: string; text: string }> {
  const items = news.slice(0, MOST_LISTED).map(({ reason, owners }) => {
    const count = sum(owners.map((share) => share.count));
    const others = count > 1 ? ` and ${count - 1} more` : "";
    return `${reason}\n  ${owners[0]?.url}${others}`;
  });
  const rest = news.length > MOST_LISTED ? [`There are ${news.length - MOST_LISTED} more.`] : [];
  return {
    subject: `Early warning for ${news.length === 1 ? news[0]?.domain : `${news.length} domains`} (${name})`,
    text: [
      `Links in the collection “${name}” depend on domains that may change hands.`,
      ...items,
      ...rest,
      'Check that each link still leads where it should, and that an archive has a copy. "linkdrift domains" lists them all.',
    ].join("\n\n"),
  };
}

async function tell(home: Home, collection: Collection, news: readonly News[]): Promise<void> {
  const subscriptions = (await subscriptionsOf(home, collection.id)).filter(({ disabled }) => !disabled);
  const fallback = subscriptions.some(({ owner }) => owner === undefined) ? undefined : administrator(home);
  const audiences = [
    ...subscriptions.map((subscription) => ({ to: subscriber(subscription), owner: subscription.owner })),
    ...[fallback, home.topic && TOPIC].flatMap((to) => (to ? { to, owner: undefined } : [])),
  ];
  for (const { to, owner } of audiences) {
    const theirs = news
      .map((one) => ({
        ...one,
        owners: one.owners.filter((share) => !owner || share.keys.includes(ownerKeyOf(owner))),
      }))
      .filter(({ owners }) => owners.length > 0);
    if (theirs.length === 0) continue;
    const id = idFrom("domains", collection.id, to.subscriptionId ?? to.channel, ...theirs.map(({ reason }) => reason));
    const content = { kind: "domains", ...letterAbout(collection, theirs) } as const;
    await post(home, { ...to, id, collectionId: collection.id, content }, "notify");
  }
}

/** Sends one message about whatever the collection has not been told yet. Answers with the number of warnings that stand. */
export async function warnCollection(
  home: Home,
  collection: Collection,
  standings: readonly DomainInUse[],
): Promise<number> {
  const { table, clock } = home;
  const warned: News[] = [];
  for (const standing of standings) {
    const found = await warningOf(home, standing);
    if (found) warned.push({ ...standing, ...found });
  }
  const soon = iso(clock.nowMs() + TELL_WITHIN_DAYS * DAY_MS);
  const urgent = warned.filter(({ warning, known }) => warning !== "expiring" || (known?.expiresAt ?? "") <= soon);
  const noticeOf = ({ domain, reason }: News) => ({ collectionId: collection.id, domain, reason });
  const told = await notices.getMany(table, urgent.map(noticeOf));
  const news = urgent.filter(({ reason }, at) => told[at]?.reason !== reason);
  if (news.length > 0) await tell(home, collection, news);
  await table.putMany(news.map((one) => notices.toRow(noticeOf(one))));
  return warned.length;
}
