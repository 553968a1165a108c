// Having the changes come to you: by a digest, or in a feed reader.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { SubscriptionView } from "../../../app/subscriptions.ts";
import { collectionOf, collectionPath, showCollection } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { once, onceField } from "../../../console/frame/once.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { Copyable } from "../../../console/ui/copy.tsx";
import { PostButton } from "../../../console/ui/form.tsx";
import { Callout, Card } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago, momentOf } from "../../../console/ui/time.tsx";
import { FEED_ENTRIES, feedOf } from "../feed.ts";
import { collectionOfFeed } from "../operations/feeds.ts";

const followingPath = (c: Ctx, rest = ""): string => collectionPath({ id: idOf(c) }, `/changes/following${rest}`);

function Digests({
  collection,
  all,
}: Readonly<{ collection: CollectionView; all: readonly SubscriptionView[] }>): Child {
  return (
    <Card title="Digest" hint="The most notable changes of each day or week, by mail, Slack, Teams or a webhook.">
      <Table
        caption="Who gets a digest of the changes"
        rows={all.filter(({ changes }) => changes)}
        empty="No one gets one yet."
        columns={[
          { head: "To", kind: "main", cell: ({ label }) => label },
          { head: "When", cell: ({ changes }) => (changes === "daily" ? "Each day" : "Each Monday") },
        ]}
      />
      <p>
        To get one, <a href={collectionPath(collection, "/alerts")}>subscribe to the alerts</a> and choose “Also the
        most notable changes”.
      </p>
    </Card>
  );
}

async function following(c: Ctx, madeUrl?: string): Promise<Response> {
  const collection = await collectionOf(c);
  const input = { id: collection.id, limit: 1000 };
  const [subscriptions, feeds] = await Promise.all([
    c.var.call("listSubscriptions", input),
    c.var.call("listChangeFeeds", input),
  ]);
  const hint = `The week's ${FEED_ENTRIES} most notable changes, as Atom. Anyone who has a feed's address can read it.`;
  return showCollection(
    c,
    collection,
    "Digest and feed",
    <div class="halves">
      <Digests collection={collection} all={subscriptions.items} />
      <Card title="Feed" hint={hint}>
        {madeUrl && (
          <>
            <Callout tone="good">Give this address to your feed reader now, since it is not shown again.</Callout>
            <Copyable text={madeUrl} about="the feed's address" />
          </>
        )}
        <Table
          caption="The feeds that work"
          rows={feeds.items}
          empty="There are none yet."
          columns={[
            { head: "Made by", kind: "main", cell: ({ by }) => by },
            { head: "When", cell: ({ createdAt }) => <Ago at={createdAt} /> },
            {
              head: "Actions",
              kind: "actions",
              cell: ({ id, createdAt }) => (
                <PostButton
                  action={followingPath(c, "/revoke")}
                  fields={{ feedId: id }}
                  about={`the feed of ${momentOf(createdAt)}`}
                >
                  Revoke
                </PostButton>
              ),
            },
          ]}
        />
        <div>
          <PostButton action={followingPath(c)} fields={onceField()} look="primary">
            Make a feed
          </PostButton>
        </div>
      </Card>
    </div>,
  );
}

async function makeFeed(c: Ctx): Promise<Response> {
  const { url } = await c.var.call("createChangeFeed", { id: idOf(c) });
  return following(c, new URL(url, c.req.url).href);
}

const madeAlready = (c: Ctx): Response =>
  goTo(c, followingPath(c), { text: "That feed was made already, and its address is not shown again.", tone: "warn" });

async function revoke(c: Ctx, form: Posted): Promise<Response> {
  await c.var.call("revokeChangeFeed", { id: idOf(c), feedId: form.text("feedId") });
  return goTo(c, followingPath(c), "The feed is revoked.");
}

const screen = (c: Ctx): Promise<Response> => following(c);

export const followingRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/changes/following", screen)
  .post("/collections/:id/changes/following", submit(once(makeFeed, madeAlready), screen))
  .post("/collections/:id/changes/following/revoke", submit(revoke, screen));

export const feedRoutes = new Hono<ConsoleEnv>().get("/feeds/:token", async (c) => {
  const { home } = c.var.deps;
  const collection = await collectionOfFeed(home.table, c.req.param("token"));
  if (!collection) return c.text("There is no feed at this address. It may have been revoked.", 404);
  const feed = await feedOf(home, collection, new URL(c.req.path, home.settings.publicUrl ?? c.req.url));
  return c.body(feed, 200, { "Content-Type": "application/atom+xml; charset=utf-8" });
});
