import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { ResourceView } from "../../app/resources.ts";
import { dynamicsPanel } from "../../features/dynamics/screens/page-dynamics.tsx";
import type { Ctx } from "../env.ts";

export type Link = Readonly<{ resource: ResourceView; collection: CollectionView }>;

/** Loads what it needs, and answers with a card or with null. */
export type Panel<More = unknown> = (c: Ctx, about: Link & More) => Promise<Child>;

/** Cards that stand under the timeline on a link's screen, in this order. */
export const RESOURCE_PANELS: readonly Panel[] = [dynamicsPanel];
