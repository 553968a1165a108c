// Who hears of a collection's incidents, and what became of each message.
import { z } from "zod";
import { channelNameFor } from "../alerts/channels/index.ts";
import { sendTest } from "../alerts/send.ts";
import { folded, maskedTarget, shownTarget, subscribe, subscriptionsOf } from "../alerts/subscribers.ts";
import { RefusalError } from "../ports/errors.ts";
import { mapLimited, take } from "../ports/many.ts";
import type { Paged, Query, Table } from "../ports/table.ts";
import { linksOf } from "../store/catalogue/read.ts";
import { LINK_LIMITS } from "../store/links.ts";
import { type Delivery, deliveries, deliveryListOf } from "../store/records/delivery.ts";
import {
  CADENCES,
  CHANNEL_NAMES,
  DIGEST_CADENCES,
  type Subscription,
  subscriptions,
} from "../store/records/subscription.ts";
import { atLeast, roleIn } from "./access.ts";
import { recordActivity } from "./activity.ts";
import { line, time } from "./fields.ts";
import { type InCollection, onCollection, onInstallation } from "./operation.ts";
import { DONE, done, pageInput, pageOf, slice } from "./paging.ts";
import { holderOf } from "./tokens.ts";

const subscriptionView = z
  .object({
    id: z.string(),
    channel: z.enum(CHANNEL_NAMES),
    target: z.string().describe("The mail address, or only the start of a URL, since the rest is a secret."),
    name: z.string().optional(),
    label: z
      .string()
      .describe("The target as deliveries and Activity show it: a URL has its name, or the start of its id."),
    cadence: z.enum(CADENCES),
    changes: z.enum(DIGEST_CADENCES).optional(),
    owner: z.string().optional(),
    createdAt: time,
    by: z.string().optional().describe("Who last subscribed it. It ends when they lose their role."),
    disabled: z.string().optional().describe("Why nothing more is sent."),
    warning: z.string().optional().describe("Why it may not do what was meant."),
  })
  .meta({ id: "Subscription" });
export type SubscriptionView = z.infer<typeof subscriptionView>;

const deliveryView = z
  .object({
    id: z.string().describe("The webhook-id, or the start of the Message-ID."),
    subscriptionId: z.string().optional(),
    channel: z.enum([...CHANNEL_NAMES, "topic"]),
    recipient: z.string(),
    kind: z.string().describe("Such as alert, notice, summary, digest or test. More kinds may be added."),
    subject: z.string(),
    state: z.enum(["waiting", "sending", "sent", "failed", "cancelled"]),
    createdAt: time,
    tries: z.int(),
    triedAt: time.optional(),
    nextTryAt: time.optional(),
    receipt: z.string().optional(),
    error: z.string().optional(),
  })
  .meta({ id: "Delivery" });
export type DeliveryView = z.infer<typeof deliveryView>;

async function viewsOf({ home, collection }: InCollection, all: readonly Subscription[]): Promise<SubscriptionView[]> {
  const owners = new Set<string>();
  await mapLimited([...new Set(all.flatMap(({ owner }) => (owner ? folded(owner) : [])))], 4, async (owner) => {
    if ((await take(linksOf(home, collection.id, { owner }), 1)).length > 0) owners.add(owner);
  });
  return all.map((subscription) => {
    const { owner, by } = subscription;
    const warning =
      owner && !owners.has(folded(owner))
        ? `No link in this collection has the owner “${owner}”, so nothing is sent until one does.`
        : undefined;
    const shown = { target: maskedTarget(subscription), label: shownTarget(subscription), by: by?.name, warning };
    return subscriptionView.parse({ ...subscription, ...shown });
  });
}

// Parsing keeps only the fields of a view, which leaves out the secrets and the message itself.
const deliveryViewOf = (delivery: Delivery): DeliveryView =>
  deliveryView.parse({ ...delivery, nextTryAt: delivery.state === "waiting" ? delivery.dueAt : undefined });

/** A curator manages every subscription. A viewer manages only those of their own mail address. */
function mayManage({ actor, collection }: InCollection, wish: Pick<Subscription, "channel" | "target">): boolean {
  if (atLeast(roleIn(actor, collection.id), "curator")) return true;
  return wish.channel === "email" && actor.email !== undefined && folded(wish.target) === folded(actor.email);
}

async function requireSubscription(context: InCollection, id: string): Promise<Subscription> {
  const subscription = await subscriptions.get(context.home.table, { collectionId: context.collection.id, id });
  if (subscription && mayManage(context, subscription)) return subscription;
  throw new RefusalError("not-found", `"${context.collection.name}" has no subscription with that id.`);
}

/** Its unsent messages are then cancelled. */
export async function endSubscription(context: InCollection, subscription: Subscription): Promise<void> {
  await context.home.table.delete(subscriptions.key(subscription));
  await recordActivity(context, `unsubscribed ${shownTarget(subscription)}`);
}

export const createSubscription = onCollection({
  method: "POST",
  path: "/collections/{id}/subscriptions",
  summary: "Subscribe to a collection's alerts, or change the cadence. A viewer may subscribe only their own address",
  status: 201,
  needs: "viewer",
  input: {
    target: z.string().trim().describe("A mail address, or the URL to post to."),
    channel: z
      .enum(CHANNEL_NAMES)
      .optional()
      .describe("The default is email, slack or webhook, as the target suggests."),
    cadence: z.enum(CADENCES).default("at-once"),
    changes: z.enum(DIGEST_CADENCES).optional().describe("Also send a digest of the most notable changes, this often."),
    owner: line(LINK_LIMITS.ownerChars).optional().describe("Only the links of this owner."),
    name: line(60).optional().describe("What to call a URL, since only its start is shown."),
  },
  output: subscriptionView.extend({
    secret: z.string().optional().describe("A new webhook's signing secret, shown only this once."),
  }),
  async run(context, { target, channel = channelNameFor(target), cadence, changes, owner, name }) {
    const { home, actor, collection } = context;
    const by = { id: await holderOf(home.table, actor), name: actor.name };
    const wish = { collectionId: collection.id, channel, target, cadence, changes, owner, name, by };
    if (!mayManage(context, wish))
      throw new RefusalError("forbidden", "A viewer may subscribe only their own mail address. Ask a curator.");
    const { subscription, isNew } = await subscribe(home, wish);
    await recordActivity(context, `subscribed ${shownTarget(subscription)} (${cadence})`);
    const [view] = (await viewsOf(context, [subscription])) as [SubscriptionView];
    return { ...view, secret: isNew ? subscription.secret : undefined };
  },
});

export const listSubscriptions = onCollection({
  method: "GET",
  path: "/collections/{id}/subscriptions",
  summary: "List the subscriptions. A viewer sees only their own",
  needs: "viewer",
  input: pageInput,
  output: pageOf(subscriptionView),
  async run(context, page) {
    const all = await subscriptionsOf(context.home, context.collection.id);
    const visible = all.filter((subscription) => mayManage(context, subscription));
    return slice(await viewsOf(context, visible), ({ id }) => id, page);
  },
});

export const deleteSubscription = onCollection({
  method: "DELETE",
  path: "/collections/{id}/subscriptions/{subscriptionId}",
  summary: "End a subscription. A viewer may end only their own",
  needs: "viewer",
  input: { subscriptionId: line(100) },
  output: done,
  async run(context, { subscriptionId }) {
    await endSubscription(context, await requireSubscription(context, subscriptionId));
    return DONE;
  },
});

export const testSubscription = onCollection({
  method: "POST",
  path: "/collections/{id}/subscriptions/{subscriptionId}/test",
  summary: "Send a test message now, and show whether it was taken",
  needs: "curator",
  input: { subscriptionId: line(100) },
  output: deliveryView,
  async run(context, { subscriptionId }) {
    const subscription = await requireSubscription(context, subscriptionId);
    return deliveryViewOf(await sendTest(context.home, subscription, context.collection.name));
  },
});

async function latestDeliveries(table: Table, { pk, limit, cursor }: Query): Promise<Paged<DeliveryView>> {
  const page = await table.queryIndex("i3", { pk, limit, cursor, reverse: true });
  const rows = await table.getMany(page.items.map(({ pk, sk }) => ({ pk, sk })));
  return { items: rows.flatMap((row) => (row ? deliveryViewOf(deliveries.fromRow(row)) : [])), cursor: page.cursor };
}

export const listDeliveries = onCollection({
  method: "GET",
  path: "/collections/{id}/deliveries",
  summary: "List each message to each recipient and what became of it, latest first",
  needs: "curator",
  input: pageInput,
  output: pageOf(deliveryView),
  run: ({ home, collection }, page) => latestDeliveries(home.table, { ...page, pk: deliveryListOf(collection.id) }),
});

export const listInstallationDeliveries = onInstallation({
  method: "GET",
  path: "/deliveries",
  summary: "List the messages that belong to no collection, such as outage notices and sign-in mail",
  needs: "admin",
  input: pageInput,
  output: pageOf(deliveryView),
  run: ({ home }, page) => latestDeliveries(home.table, { ...page, pk: deliveryListOf() }),
});
