// How a feature adds to the console: its own routes and tabs, and panels in the slots that other screens leave.
import type { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { Role } from "../app/access.ts";
import type { CollectionView } from "../app/collections.ts";
import type { IncidentView } from "../app/incidents.ts";
import type { LinkView } from "../app/one-link.ts";
import type { VisitView } from "../app/visits.ts";
import type { ConsoleEnv, Ctx } from "./env.ts";

export type LinkInCollection = Readonly<{ link: LinkView; collection: CollectionView }>;

/** Loads what it needs, and answers with what to show, or with null. */
export type Panel<About = LinkInCollection> = (c: Ctx, about: About) => Promise<Child> | Child;

type Filling = Readonly<{ slot: object; panel: Panel<never> }>;

/** `path` follows the address of the collection or the link. */
export type Tab = Readonly<{ label: string; path: string; needs: Role }>;

/** A collection's tabs. They follow a curator's week, so a feature adds a page under one of them, and never a seventh. */
export const COLLECTION_TABS = ["Overview", "Links", "Changes", "Sources", "Insight", "Settings"] as const;

/** A tab opens on the page that has its name, or else on its first. */
export type CollectionPage = Tab & Readonly<{ under: (typeof COLLECTION_TABS)[number] }>;

export type Screens = Readonly<{
  routes: readonly Hono<ConsoleEnv>[];
  /** Routes whose address holds a token, which is all the proof that they ask for. They have no `actor` and no `call`. */
  tokenRoutes?: readonly Hono<ConsoleEnv>[];
  collectionTabs?: readonly CollectionPage[];
  linkTabs?: readonly Tab[];
  panels?: readonly Filling[];
}>;

/** A place on a screen that features may fill. `About` is what the screen tells their panels. */
export class Slot<About> {
  /** For a feature's `panels`. */
  fill(panel: Panel<About>): Filling {
    return { slot: this, panel };
  }

  /** Every panel that fills it, in the order of the list of features. */
  draw(c: Ctx, about: About): Promise<Child[]> {
    const fillings = c.var.features.flatMap(({ panels = [] }) => panels).filter(({ slot }) => slot === this);
    return Promise.all(fillings.map(({ panel }) => (panel as Panel<About>)(c, about)));
  }
}

export type AboutIncident = LinkInCollection & Readonly<{ incident: IncidentView }>;
export type AboutVisit = LinkInCollection & Readonly<{ visit: VisitView }>;
export type AboutComparison = LinkInCollection & Readonly<{ before?: VisitView; after: VisitView }>;

/** The card that offers a new address, with which an incident's screen leads. */
export const INCIDENT_REPLACEMENT = new Slot<AboutIncident>();
/** A line under a row of the inbox that awaits confirmation. */
export const INBOX_NOTES = new Slot<IncidentView>();
/** Cards that help to mend a link, on its incident's screen. */
export const INCIDENT_CARDS = new Slot<AboutIncident>();
/** Warnings at the top of a link's overview. */
export const LINK_NOTICES = new Slot<LinkInCollection>();
/** Cards under the timeline of a link's overview. */
export const LINK_CARDS = new Slot<LinkInCollection>();
/** Cards under the comparison of two visits. */
export const COMPARISON_CARDS = new Slot<AboutComparison>();
/** Cards above a snapshot. */
export const SNAPSHOT_CARDS = new Slot<AboutVisit>();
/** Cards beside those that export a collection. A job whose kind starts with `export` is shown like theirs. */
export const EXPORT_CARDS = new Slot<CollectionView>();
/** Buttons beside "Import links", on the overview of a collection that has none. */
export const FIRST_LINKS_BUTTONS = new Slot<CollectionView>();
/** Cards beside the form that imports a file. */
export const IMPORT_CARDS = new Slot<CollectionView>();
