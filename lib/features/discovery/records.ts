import { DAY_MS, type Iso } from "../../ports/clock.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import { collectionPk } from "../../store/records/collection.ts";
import { linkPk } from "../../store/records/link.ts";
import { linkKeyOf } from "../suggestions/index.ts";

const keptFor = (time: Iso, days: number): { ttl: number } => ({ ttl: ttlAt(Date.parse(time) + days * DAY_MS) });

/** A new link that waits to be fetched. */
export type Lead = Readonly<{
  collectionId: string;
  url: string;
  /** Its place among its page's new links. Leads are taken in this order, so every page has a turn before any has two. */
  rank: number;
  resourceId: string;
  pageUrl: string;
  pageTitle?: string;
  seenAt: Iso;
}>;

const LEAD_KEPT_DAYS = 30;

export const leadsPk = (collectionId: string): string => `${collectionPk(collectionId)}#leads`;

export const leads = recordType<Lead, Pick<Lead, "collectionId" | "url" | "rank">>(
  ({ collectionId, url, rank }) => ({
    pk: leadsPk(collectionId),
    sk: `${String(rank).padStart(3, "0")}#${linkKeyOf(url)}`,
  }),
  ({ seenAt }) => keptFor(seenAt, LEAD_KEPT_DAYS),
);

/** A link that has been fetched, so that it is not fetched again. It has no score if it could not be read. */
export type Found = Readonly<{ collectionId: string; linkKey: string; score?: number; fetchedAt: Iso }>;

const FOUND_KEPT_DAYS = 365;

export const foundLinks = recordType<Found, Pick<Found, "collectionId" | "linkKey">>(
  ({ collectionId, linkKey }) => ({ pk: `${collectionPk(collectionId)}#found`, sk: linkKey }),
  ({ fetchedAt }) => keptFor(fetchedAt, FOUND_KEPT_DAYS),
);

/** What discovery knows of one member. */
export type Scan = Readonly<{
  resourceId: string;
  /** The good page whose links were last taken: the judge's name for it, and the due time of a visit that brought it. */
  page: string;
  goodAt: Iso;
  /** A count, fading with time, of the relevant links that it has led to, and when that was last brought up to date. */
  harvest?: Readonly<{ links: number; at: Iso }>;
}>;

export const scans = recordType<Scan, Pick<Scan, "resourceId">>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "scan",
}));

/** How much of one day's budget is spent. Days are UTC. */
export type Spending = Readonly<{ collectionId: string; date: string; fetches: number }>;

export const spendings = recordType<Spending, Omit<Spending, "fetches">>(
  ({ collectionId, date }) => ({ pk: collectionPk(collectionId), sk: `discovery#${date}` }),
  ({ date }) => keptFor(date, 2),
);
