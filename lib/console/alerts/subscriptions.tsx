// Who hears of a collection's incidents, and what became of each message.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { NOBODY } from "../../alerts/channels/email.ts";
import { CHANNELS } from "../../alerts/channels/index.ts";
import type { CollectionView } from "../../app/collections.ts";
import { MOST_ITEMS } from "../../app/paging.ts";
import type { OutputOf } from "../../app/registry.ts";
import type { DeliveryView, SubscriptionView } from "../../app/subscriptions.ts";
import { RefusalError } from "../../ports/errors.ts";
import { LINK_LIMITS } from "../../store/links.ts";
import { collectionOf, collectionPath, mayCurate, showCollection } from "../collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { once, onceField } from "../frame/once.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Button, Field, Form, PostButton, Select } from "../ui/form.tsx";
import { Badge, Card, Columns, Pager, type Tone } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { Ago, Due } from "../ui/time.tsx";

const DELIVERIES_PER_PAGE = 25;

const CHANNEL_OPTIONS = Object.entries(CHANNELS).map(([name, { label }]): [string, string] => [name, label]);
const CADENCE_WORDS = { "at-once": "At once", daily: "Daily digest", weekly: "Weekly digest" } as const;
const CHANGES_WORDS = { "": "No", daily: "Each day", weekly: "Each week" } as const;
const STATE_WORDS: Readonly<Record<DeliveryView["state"], readonly [string, Tone]>> = {
  waiting: ["Waiting", "plain"],
  sending: ["Sending", "plain"],
  sent: ["Sent", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "plain"],
};

const ONLY_FILED = "No mail server is set up, so it was only written to a file.";
const isOnlyFiled = (receipt?: string): boolean => receipt?.endsWith(".eml") === true;

type Props = Readonly<{ collection: CollectionView }>;

function Subscribers({ collection, rows }: Props & Readonly<{ rows: readonly SubscriptionView[] }>): Child {
  const curates = mayCurate(collection);
  const actionsOn = ({ id, label }: SubscriptionView): Child => (
    <div class="row">
      {curates && (
        <PostButton action={collectionPath(collection, `/alerts/${id}/test`)} look="quiet" about={`to ${label}`}>
          Send a test
        </PostButton>
      )}
      <PostButton action={collectionPath(collection, `/alerts/${id}/remove`)} look="quiet" about={label}>
        Remove…
      </PostButton>
    </div>
  );
  const whoOf = ({ label, channel, owner, by, disabled, warning }: SubscriptionView): Child => (
    <div class="named">
      <strong>{label}</strong>
      <span class="hint">
        {CHANNELS[channel].label}, {owner ? `only the links of ${owner}` : "all links"}
        {by && by !== label && `. Subscribed by ${by}`}
      </span>
      {warning && <span class="error">{warning}</span>}
      {disabled && <span class="error">Switched off. {disabled} Subscribe it again to switch it on.</span>}
    </div>
  );
  return (
    <Card title={curates ? "Subscribers" : "Your subscriptions"}>
      <Table
        caption="Subscriptions"
        rows={rows}
        empty="There are none yet."
        columns={[
          { head: "To", kind: "main", cell: whoOf },
          {
            head: "When",
            cell: ({ cadence, changes }) => CADENCE_WORDS[cadence] + (changes ? `, and changes ${changes}` : ""),
          },
          { head: "Actions", kind: "actions", cell: actionsOn },
        ]}
      />
    </Card>
  );
}

function Subscribe({ collection, email }: Props & Readonly<{ email?: string }>): Child {
  const curates = mayCurate(collection);
  return (
    <Card title="Subscribe" hint={!curates && `Alerts go to ${email}.`}>
      <Form
        action={collectionPath(collection, "/alerts")}
        fields={{ target: curates ? undefined : email, ...onceField() }}
      >
        {curates && (
          <>
            <Select name="channel" label="By" options={CHANNEL_OPTIONS} />
            <Field name="target" label="Address" value={email} required hint="A mail address, or the URL to post to." />
            <Field name="name" label="Name" maxlength={60} hint="For a URL, since only its host is shown." />
          </>
        )}
        <Select name="cadence" label="When" options={Object.entries(CADENCE_WORDS)} />
        <Select name="changes" label="Also the most notable changes" options={Object.entries(CHANGES_WORDS)} />
        <Field
          name="owner"
          label="Only the links of this owner"
          hint="Leave it empty for all links."
          maxlength={LINK_LIMITS.ownerChars}
        />
        <Button look="primary">Subscribe</Button>
      </Form>
    </Card>
  );
}

function Deliveries({ items, cursor }: OutputOf<"listDeliveries">): Child {
  const messageOf = ({ subject, recipient, error, state, nextTryAt, receipt }: DeliveryView): Child => (
    <div class="named">
      <span>{subject}</span>
      <span class="hint">
        {recipient === NOBODY ? "No one was subscribed" : `To ${recipient}`}
        {isOnlyFiled(receipt) && `. ${ONLY_FILED}`}
      </span>
      {error && state !== "sent" && (
        <span class="error">
          {error} {nextTryAt && <>It will be tried again {<Due at={nextTryAt} />}.</>}
        </span>
      )}
    </div>
  );
  return (
    <Card title="Messages" hint="Those of the last 30 days.">
      <Table
        caption="Messages, latest first"
        rows={items}
        empty="None has been sent."
        columns={[
          { head: "Message", kind: "main", cell: messageOf },
          { head: "State", cell: ({ state }) => <Badge tone={STATE_WORDS[state][1]}>{STATE_WORDS[state][0]}</Badge> },
          { head: "When", cell: ({ triedAt, createdAt }) => <Ago at={triedAt ?? createdAt} /> },
        ]}
      />
      <Pager cursor={cursor} />
    </Card>
  );
}

async function alerts(c: Ctx, secret?: string): Promise<Response> {
  const { actor, call } = c.var;
  const collection = await collectionOf(c);
  const { id } = collection;
  const [subscriptions, deliveries] = await Promise.all([
    call("listSubscriptions", { id, limit: MOST_ITEMS }),
    mayCurate(collection) && call("listDeliveries", { id, limit: DELIVERIES_PER_PAGE, cursor: asked(c, "cursor") }),
  ]);
  const maySubscribe = mayCurate(collection) || actor.email !== undefined;
  return showCollection(
    c,
    collection,
    "Alerts",
    <Columns aside={maySubscribe && <Subscribe collection={collection} email={actor.email} />}>
      {secret && (
        <Card title="The webhook's signing secret" hint="Copy it now. It is shown only this once.">
          <code class="copyable">{secret}</code>
        </Card>
      )}
      <Subscribers collection={collection} rows={subscriptions.items} />
      {deliveries && <Deliveries {...deliveries} />}
    </Columns>,
  );
}

const alertsPath = (c: Ctx): string => collectionPath({ id: idOf(c) }, "/alerts");
const subscriptionAsked = (c: Ctx) => ({ id: idOf(c), subscriptionId: c.req.param("subscription") ?? "" });

async function subscribe(c: Ctx, form: Posted): Promise<Response> {
  const { label, secret, warning } = await c.var.call("createSubscription", {
    id: idOf(c),
    target: form.text("target"),
    channel: form.choice<SubscriptionView["channel"] | "">("channel") || undefined,
    cadence: form.choice<SubscriptionView["cadence"] | "">("cadence") || undefined,
    changes: form.choice<keyof typeof CHANGES_WORDS>("changes") || undefined,
    owner: form.optional("owner"),
    name: form.optional("name"),
  });
  if (secret) return alerts(c, secret);
  if (warning) return goTo(c, alertsPath(c), { text: `Subscribed ${label}. ${warning}`, tone: "warn" });
  return goTo(c, alertsPath(c), `Alerts now go to ${label}.`);
}

const subscribedAlready = (c: Ctx): Response =>
  goTo(c, alertsPath(c), { text: "That form was sent already, so nothing more was done.", tone: "warn" });

async function sendTest(c: Ctx): Promise<Response> {
  const { state, recipient, receipt, error = "" } = await c.var.call("testSubscription", subscriptionAsked(c));
  if (state === "sent" && !isOnlyFiled(receipt)) return goTo(c, alertsPath(c), `A test was sent to ${recipient}.`);
  const why = state === "sent" ? ONLY_FILED : error;
  return goTo(c, alertsPath(c), { text: `The test did not reach ${recipient}. ${why}`, tone: "warn" });
}

async function unsubscribe(c: Ctx, form: Posted): Promise<Response> {
  const { id, subscriptionId } = subscriptionAsked(c);
  if (form.ticked("sure")) {
    await c.var.call("deleteSubscription", { id, subscriptionId });
    return goTo(c, alertsPath(c), "The subscription has ended.");
  }
  const { items } = await c.var.call("listSubscriptions", { id, limit: MOST_ITEMS });
  const subscription = items.find((one) => one.id === subscriptionId);
  if (!subscription) throw new RefusalError("not-found", "That subscription has ended already.");
  return showCollection(
    c,
    await collectionOf(c),
    "Alerts",
    <Confirm question={`Remove ${subscription.label}?`} action={c.req.path} button="Remove" back={alertsPath(c)}>
      No more alerts go there, and those that wait are not sent.
      {subscription.label !== subscription.target && " To subscribe it again, you will need its whole address."}
    </Confirm>,
  );
}

const screen = (c: Ctx): Promise<Response> => alerts(c);

export const alertRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/alerts", screen)
  .post("/collections/:id/alerts", submit(once(subscribe, subscribedAlready), screen))
  .post("/collections/:id/alerts/:subscription/test", submit(sendTest, screen))
  .post("/collections/:id/alerts/:subscription/remove", submit(unsubscribe));
