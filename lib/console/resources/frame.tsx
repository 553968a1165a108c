// The heading and tabs that a link's screens share.

import type { Child } from "hono/jsx";
import { atLeast } from "../../app/access.ts";
import { collectionPath, mayCurate } from "../collections/frame.tsx";
import { type Ctx, idOf } from "../env.ts";
import { show } from "../frame/screen.tsx";
import type { Link, Tab } from "../slots.ts";
import { nameOf, Outside } from "../ui/address.tsx";
import { PostButton } from "../ui/form.tsx";
import { PageHeader, Tabs } from "../ui/page.tsx";
import { StandingBadge } from "../ui/terms.tsx";

export const resourcePath = ({ id }: Readonly<{ id: string }>, rest = ""): string => `/resources/${id}${rest}`;

/** The link that `id` names, which may also be the id of one of its visits or incidents, and its collection. */
export async function linkOf(c: Ctx, id = idOf(c)): Promise<Link> {
  const resource = await c.var.call("getResource", { id });
  return { resource, collection: await c.var.call("getCollection", { id: resource.collectionId }) };
}

const tabsOf = (c: Ctx): readonly Tab[] => [
  { label: "Overview", path: "", needs: "viewer" },
  { label: "Compare", path: "/compare", needs: "viewer" },
  ...c.var.features.flatMap(({ linkTabs = [] }) => linkTabs),
  { label: "Settings", path: "/settings", needs: "curator" },
];

function Actions({ resource }: Pick<Link, "resource">): Child {
  const { paused } = resource;
  return (
    <>
      <PostButton action={resourcePath(resource, paused ? "/resume" : "/pause")}>
        {paused ? "Resume watching" : "Pause"}
      </PostButton>
      {!paused && (
        <PostButton action={resourcePath(resource, "/check")} look="primary">
          Check now
        </PostButton>
      )}
    </>
  );
}

export function showResource(c: Ctx, { resource, collection }: Link, tab: string, content: Child): Response {
  const curates = mayCurate(collection);
  const trail = [
    { label: collection.name, href: collectionPath(collection) },
    { label: "Links", href: collectionPath(collection, "/links") },
  ];
  const tabs = tabsOf(c)
    .filter(({ needs }) => atLeast(collection.role, needs))
    .map(({ label, path }) => ({ label, href: resourcePath(resource, path), current: label === tab }));
  const name = nameOf(resource);
  return show(
    c,
    { title: `${tab} · ${name}`, section: "collections" },
    <>
      <PageHeader title={<bdi>{name}</bdi>} trail={trail} actions={curates && <Actions resource={resource} />}>
        <div class="row">
          <StandingBadge link={resource} /> <Outside url={resource.url} />
        </div>
      </PageHeader>
      <Tabs label="This link" tabs={tabs} />
      {content}
    </>,
  );
}
