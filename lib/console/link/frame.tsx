// The heading and tabs that a link's screens share.

import type { Child } from "hono/jsx";
import { atLeast } from "../../app/access.ts";
import { collectionPath, mayCurate } from "../collections/frame.tsx";
import { type Ctx, idOf } from "../env.ts";
import { show } from "../frame/screen.tsx";
import type { LinkInCollection, Tab } from "../slots.ts";
import { nameOf, Outside } from "../ui/address.tsx";
import { PostButton } from "../ui/form.tsx";
import { PageHeader, Tabs } from "../ui/page.tsx";
import { StatusBadge } from "../ui/terms.tsx";

export const linkPath = ({ id }: Readonly<{ id: string }>, rest = ""): string => `/resources/${id}${rest}`;

/** The link that `id` names, which may also be the id of one of its visits or incidents, and its collection. */
export async function linkOf(c: Ctx, id = idOf(c)): Promise<LinkInCollection> {
  const link = await c.var.call("getResource", { id });
  return { link, collection: await c.var.call("getCollection", { id: link.collectionId }) };
}

const tabsOf = (c: Ctx): readonly Tab[] => [
  { label: "Overview", path: "", needs: "viewer" },
  { label: "Compare", path: "/compare", needs: "viewer" },
  ...c.var.features.flatMap(({ linkTabs = [] }) => linkTabs),
  { label: "Settings", path: "/settings", needs: "curator" },
];

function Actions({ link }: Pick<LinkInCollection, "link">): Child {
  const { paused } = link;
  return (
    <>
      <PostButton action={linkPath(link, paused ? "/resume" : "/pause")}>
        {paused ? "Resume watching" : "Pause"}
      </PostButton>
      {!paused && (
        <PostButton action={linkPath(link, "/check")} look="primary">
          Check now
        </PostButton>
      )}
    </>
  );
}

export function showLink(c: Ctx, { link, collection }: LinkInCollection, tab: string, content: Child): Response {
  const curates = mayCurate(collection);
  const trail = [
    { label: collection.name, href: collectionPath(collection) },
    { label: "Links", href: collectionPath(collection, "/links") },
  ];
  const tabs = tabsOf(c)
    .filter(({ needs }) => atLeast(collection.role, needs))
    .map(({ label, path }) => ({ label, href: linkPath(link, path), current: label === tab }));
  const name = nameOf(link);
  return show(
    c,
    { title: `${tab} · ${name}`, section: "collections" },
    <>
      <PageHeader title={<bdi>{name}</bdi>} trail={trail} actions={curates && <Actions link={link} />}>
        <div class="row">
          <StatusBadge link={link} /> <Outside url={link.url} />
        </div>
      </PageHeader>
      <Tabs label="This link" tabs={tabs} />
      {content}
    </>,
  );
}
