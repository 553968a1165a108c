// The secret addresses at which a feed reader, which cannot sign in, fetches a collection's changes.
import { z } from "zod";
import { atLeast, roleIn } from "../../../app/access.ts";
import { grantOf, people, personIdIn } from "../../../app/accounts/people.ts";
import { recordActivity } from "../../../app/activity.ts";
import { time } from "../../../app/fields.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { DONE, done, pageInput, pageOf, slice } from "../../../app/paging.ts";
import { holderOf } from "../../../app/tokens.ts";
import { iso } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { hashOfSecret, newId, newSecret } from "../../../ports/ids.ts";
import { collect } from "../../../ports/many.ts";
import { recordType } from "../../../ports/records.ts";
import type { Table } from "../../../ports/table.ts";
import { findCollection } from "../../../store/collections.ts";
import type { Collection } from "../../../store/records/collection.ts";
import { changesPk } from "../records.ts";

const feedView = z.object({ id: z.string(), by: z.string(), createdAt: time }).meta({ id: "ChangeFeed" });

/** Only the secret's hash is kept. `holder` is the person who answers for it, as for a token. */
type Feed = z.infer<typeof feedView> & Readonly<{ collectionId: string; hash: string; holder: string }>;

const feeds = recordType<Feed, Pick<Feed, "collectionId" | "hash">>(({ collectionId, hash }) => ({
  pk: changesPk(collectionId),
  sk: `feed#${hash}`,
}));

const MOST_FEEDS_EACH = 10;

/** The collection that a feed's token opens. A feed works only while its maker may see the collection. */
export async function collectionOfFeed(table: Table, token: string): Promise<Collection | undefined> {
  const [, collectionId, secret] = token.match(/^([0-9a-f]{20})\.([\w-]{43})$/) ?? [];
  const feed = collectionId && secret && (await feeds.get(table, { collectionId, hash: hashOfSecret(secret) }));
  if (!feed) return undefined;
  const personId = personIdIn(feed.holder);
  const person = personId === undefined ? undefined : await people.get(table, { id: personId });
  const isHeld = personId === undefined || (person && roleIn(grantOf(person), feed.collectionId));
  return isHeld ? findCollection(table, feed.collectionId) : undefined;
}

/** A curator manages every feed, and a viewer their own. */
async function feedsOf({ home: { table }, actor, collection }: InCollection): Promise<Feed[]> {
  const all = await collect(feeds.all(table, { pk: changesPk(collection.id), prefix: "feed#" }));
  const holder = await holderOf(table, actor);
  return all.filter((feed) => feed.holder === holder || atLeast(roleIn(actor, collection.id), "curator"));
}

export const createChangeFeed = onCollection({
  method: "POST",
  path: "/collections/{id}/change-feeds",
  summary: "Make a secret address at which a feed reader can fetch the week's most notable changes, as Atom",
  status: 201,
  needs: "viewer",
  revealsSecret: true,
  input: {},
  output: feedView.extend({
    url: z.string().describe("Shown only this once. May be relative to the server's address."),
  }),
  async run(context) {
    const { home, actor, collection } = context;
    const holder = await holderOf(home.table, actor);
    if ((await feedsOf(context)).filter((feed) => feed.holder === holder).length >= MOST_FEEDS_EACH)
      throw new RefusalError("too-many", `You can have ${MOST_FEEDS_EACH} feeds of a collection. Revoke one first.`);
    const secret = newSecret();
    const view = { id: newId(), by: actor.name, createdAt: iso(home.clock.nowMs()) };
    await home.table.put(feeds.toRow({ ...view, collectionId: collection.id, hash: hashOfSecret(secret), holder }));
    await recordActivity(context, "made a feed of the changes");
    return { ...view, url: `${home.settings.publicUrl ?? ""}/feeds/${collection.id}.${secret}` };
  },
});

export const listChangeFeeds = onCollection({
  method: "GET",
  path: "/collections/{id}/change-feeds",
  summary: "List the feeds of a collection's changes. A viewer sees only their own",
  needs: "viewer",
  input: pageInput,
  output: pageOf(feedView),
  async run(context, page) {
    const keyOf = ({ createdAt, id }: z.infer<typeof feedView>): string => createdAt + id;
    const views = (await feedsOf(context)).map((feed) => feedView.parse(feed));
    return slice(
      views.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)),
      keyOf,
      page,
    );
  },
});

export const revokeChangeFeed = onCollection({
  method: "DELETE",
  path: "/collections/{id}/change-feeds/{feedId}",
  summary: "Make a feed's address stop working. A viewer may revoke only their own",
  needs: "viewer",
  input: { feedId: z.string().max(100) },
  output: done,
  async run(context, { feedId }) {
    const feed = (await feedsOf(context)).find(({ id }) => id === feedId);
    if (!feed) throw new RefusalError("not-found", `"${context.collection.name}" has no feed with that id.`);
    await context.home.table.delete(feeds.key(feed));
    await recordActivity(context, "revoked a feed of the changes");
    return DONE;
  },
});
