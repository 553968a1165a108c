import type { Sensitivity } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { idFrom, newId } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";

/** How links are watched. A link's settings override its collection's, one by one. */
export type Watching = Readonly<{
  everyHours?: number;
  sensitivity?: Sensitivity;
  /** CSS selectors for the part to watch and the parts to ignore. */
  watch?: string;
  ignore?: string;
  /** Phrases that must stay on the page. */
  phrases?: readonly string[];
  /** False switches off alerts on silence. */
  silence?: boolean;
}>;

export type Collection = Readonly<{
  id: string;
  name: string;
  description?: string;
  createdAt: Iso;
  /** The id of whoever made it, who may take it back while it has no links. */
  madeBy?: string;
  /** Goes up with each edit, so that two cannot overwrite each other. */
  revision: number;
  watching: Watching;
  paused?: boolean;
  /** Set while the job that deletes it runs. */
  deleting?: boolean;
  ignoreRobots?: boolean;
  /** With bounds, each page's interval follows its change rate. */
  adaptive?: Readonly<{ minHours: number; maxHours: number }>;
  /** One of the reference detectors, in place of the default judge. */
  detector?: string;
  /** The judge's threshold, as learnt from feedback. */
  threshold?: number;
  /** Words and phrases whose coming or going makes a change notable. */
  terms?: readonly string[];
  /** When its topic was last learnt. */
  topicAt?: Iso;
  /** Whether healthy pages are sent to Save Page Now. */
  savePages?: boolean;
  /** Whether a picture is kept of each version of its pages. */
  pictures?: boolean;
  /** How many new links discovery may fetch in a day. */
  discoverPerDay?: number;
}>;

export const COLLECTIONS_PK = "collections";

/** The doctor's canary and its collection share an id of this form, which no other can have. */
export const newCanaryId = (): string => `${newId()}canary`;
export const isCanary = (id: string): boolean => id.endsWith("canary");

/** A canary's collection is in a partition of its own, so that nothing which lists collections meets it. */
export const collections = recordType<Collection, { id: string }>(({ id }) => ({
  pk: isCanary(id) ? collectionPk(id) : COLLECTIONS_PK,
  sk: id,
}));

/** Keeps names unique, whatever their case. */
export const collectionNames = recordType<{ name: string; collectionId: string }, { name: string }>(({ name }) => ({
  pk: `name#${idFrom(name.normalize("NFC").toLowerCase())}`,
  sk: "collection",
}));

/** A collection's own rows have this partition key, or start with it. Its blobs are in this folder. */
export const collectionPk = (collectionId: string): string => `c#${collectionId}`;
export const collectionFolder = (collectionId: string): string => `collections/${collectionId}/`;
