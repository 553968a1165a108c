// The heading and tabs that a collection's screens share.

import type { Child } from "hono/jsx";
import { atLeast, requireRole } from "../../app/access.ts";
import type { CollectionView } from "../../app/collections.ts";
import { type Ctx, idOf } from "../env.ts";
import { show } from "../frame/screen.tsx";
import type { Tab } from "../slots.ts";
import { Badge, PageHeader, Tabs } from "../ui/page.tsx";

const tabsOf = (c: Ctx): readonly Tab[] => [
  { label: "Overview", path: "", needs: "viewer" },
  { label: "Links", path: "/links", needs: "viewer" },
  { label: "Import", path: "/import", needs: "curator" },
  { label: "Export", path: "/export", needs: "viewer" },
  { label: "Alerts", path: "/alerts", needs: "viewer" },
  ...c.var.features.flatMap(({ collectionTabs = [] }) => collectionTabs),
  { label: "Activity", path: "/activity", needs: "viewer" },
  { label: "Members", path: "/members", needs: "admin" },
  { label: "Settings", path: "/settings", needs: "curator" },
];

export const collectionPath = ({ id }: Readonly<{ id: string }>, rest = ""): string =>
  `/collections/${encodeURIComponent(id)}${rest}`;

/** The collection that the route's `:id` names. */
export const collectionOf = (c: Ctx): Promise<CollectionView> => c.var.call("getCollection", { id: idOf(c) });

export const mayCurate = ({ role }: Pick<CollectionView, "role">): boolean => atLeast(role, "curator");

/** For a screen that only leads to what a curator may do. */
export const requireCurator = ({ role, name }: CollectionView): void =>
  requireRole(role, "curator", `in the collection "${name}"`);

/** Refuses someone whose role does not reach the tab. */
export function showCollection(c: Ctx, collection: CollectionView, tab: string, content: Child): Response {
  const { name, description, paused, role } = collection;
  requireRole(role, tabsOf(c).find(({ label }) => label === tab)?.needs ?? "admin", `in the collection "${name}"`);
  const tabs = tabsOf(c)
    .filter(({ needs }) => atLeast(role, needs))
    .map(({ label, path }) => ({
      label,
      href: collectionPath(collection, path),
      current: label === tab,
    }));
  return show(
    c,
    { title: `${tab} · ${name}`, section: "collections" },
    <>
      <PageHeader title={name} actions={paused && <Badge tone="warn">Paused: no link is being checked</Badge>}>
        {description}
      </PageHeader>
      <Tabs label="This collection" tabs={tabs} />
      {content}
    </>,
  );
}
