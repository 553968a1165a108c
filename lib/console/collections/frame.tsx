// The heading and tabs that a collection's screens share.

import type { Child } from "hono/jsx";
import { atLeast, requireRole } from "../../app/access.ts";
import type { CollectionView } from "../../app/collections.ts";
import { type Ctx, idOf } from "../env.ts";
import { show } from "../frame/screen.tsx";
import { COLLECTION_TABS, type CollectionPage } from "../slots.ts";
import { Badge, PageHeader, type Tab, Tabs } from "../ui/page.tsx";

const pagesOf = (c: Ctx): readonly CollectionPage[] =>
  [
    { under: "Overview", label: "Overview", path: "", needs: "viewer" },
    { under: "Overview", label: "Activity", path: "/activity", needs: "viewer" },
    { under: "Links", label: "Links", path: "/links", needs: "viewer" },
    { under: "Links", label: "Moved", path: "/moves", needs: "viewer" },
    { under: "Links", label: "Export", path: "/export", needs: "viewer" },
    { under: "Sources", label: "Import", path: "/import", needs: "curator" },
    { under: "Settings", label: "Settings", path: "/settings", needs: "curator" },
    { under: "Settings", label: "Alerts", path: "/alerts", needs: "viewer" },
    ...c.var.features.flatMap(({ collectionTabs = [] }) => collectionTabs),
    { under: "Settings", label: "Members", path: "/members", needs: "admin" },
  ] as const;

const isFirstOfTab = ({ label, under }: CollectionPage): number => Number(label === under);

export const collectionPath = ({ id }: Readonly<{ id: string }>, rest = ""): string =>
  `/collections/${encodeURIComponent(id)}${rest}`;

/** Where links are brought in: the page that the Sources tab opens on. */
export const sourcesPath = (c: Ctx, collection: Readonly<{ id: string }>): string =>
  collectionPath(collection, pagesOf(c).find(({ label }) => label === "Sources")?.path ?? "/import");

/** The collection that the route's `:id` names. */
export const collectionOf = (c: Ctx): Promise<CollectionView> => c.var.call("getCollection", { id: idOf(c) });

export const mayCurate = ({ role }: Pick<CollectionView, "role">): boolean => atLeast(role, "curator");

/** For a screen that only leads to what a curator may do. */
export const requireCurator = ({ role, name }: CollectionView): void =>
  requireRole(role, "curator", `in the collection "${name}"`);

/** `page` is a label. Refuses someone whose role does not reach that page. */
export function showCollection(c: Ctx, collection: CollectionView, page: string, content: Child): Response {
  const { name, description, paused, role } = collection;
  const pages = pagesOf(c).toSorted((a, b) => isFirstOfTab(b) - isFirstOfTab(a));
  const shown = pages.find(({ label }) => label === page);
  requireRole(role, shown?.needs ?? "admin", `in the collection "${name}"`);
  const pagesUnder = (tab?: string): Tab[] =>
    pages
      .filter(({ under, needs }) => under === tab && atLeast(role, needs))
      .map(({ label, path }) => ({ label, href: collectionPath(collection, path), current: label === page }));
  const tabs = COLLECTION_TABS.flatMap((label) =>
    pagesUnder(label)
      .slice(0, 1)
      .map(({ href }) => ({ label, href, current: label === shown?.under })),
  );
  const siblings = pagesUnder(shown?.under);
  return show(
    c,
    { title: `${page} · ${name}`, section: "collections" },
    <>
      <PageHeader title={name} actions={paused && <Badge tone="warn">Paused: no link is being checked</Badge>}>
        {description}
      </PageHeader>
      <Tabs label="This collection" tabs={tabs} />
      {siblings.length > 1 && <Tabs label={`Under ${shown?.under}`} tabs={siblings} isMinor />}
      {content}
    </>,
  );
}
