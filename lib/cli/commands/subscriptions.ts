import type { InputOf } from "../../app/registry.ts";
import type { DeliveryView, SubscriptionView } from "../../app/subscriptions.ts";
import { CADENCES, CHANNEL_NAMES, DIGEST_CADENCES } from "../../store/records/subscription.ts";
import { type Cli, command, EXIT, option } from "../command.ts";
import type { Columns } from "../output/rows.ts";
import type { Session } from "../session.ts";

const GROUP = "Telling people";
const COLUMNS: Columns<SubscriptionView> = [
  "id",
  "channel",
  "target",
  "cadence",
  "owner",
  "disabled",
  "name",
  "warning",
  "changes",
];
const DELIVERY_COLUMNS: Columns<DeliveryView> = [
  "createdAt",
  "recipient",
  "subject",
  "state",
  "tries",
  { name: "nextTryAt", csvOnly: true },
  { name: "detail", value: (row) => row.error ?? row.receipt },
];

type SubscribeOptions = Pick<InputOf<"createSubscription">, "channel" | "cadence" | "changes" | "owner" | "name"> &
  Readonly<{ test?: boolean }>;

async function sendTest(session: Session, id: string, subscriptionId: string): Promise<number> {
  const { state, receipt, error } = await session.call("testSubscription", { id, subscriptionId });
  session.say(
    state === "sent" ? `Sent a test: ${receipt}` : `Subscribed, but the test was not sent: ${error ?? state}`,
  );
  return state === "sent" ? EXIT.done : EXIT.failed;
}

async function unsubscribe(session: Session, [id, wanted]: [string, string]): Promise<void> {
  const { collect } = await import("../../ports/many.ts");
  const matching = (await collect(session.all("listSubscriptions", { id }))).filter((subscription) =>
    [subscription.id, subscription.target.toLowerCase()].includes(wanted.trim().toLowerCase()),
  );
  if (matching.length === 0)
    throw new Error(`"${id}" has no such subscription. Give a mail address, or an id from "linkdrift subscriptions".`);
  for (const { id: subscriptionId, label } of matching) {
    await session.call("deleteSubscription", { id, subscriptionId });
    session.say(`Unsubscribed ${label}.`);
  }
}

export function declareSubscriptions(cli: Cli): void {
  command<[string, string], SubscribeOptions>(cli, {
    usage: "subscribe <collection> <address-or-url>",
    summary: "send a collection's alerts to a mail address, a webhook, Slack or Teams",
    group: GROUP,
    fetches: true,
    examples: [
      "subscribe guides curator@example.org",
      'subscribe guides desk@example.org --cadence weekly --owner "Map desk"',
      "subscribe guides WORKFLOW_URL --channel teams --test",
    ],
    options: [
      option("--channel <channel>", "how to send (default: email, slack or webhook, as the address suggests)").choices(
        CHANNEL_NAMES,
      ),
      option("--cadence <cadence>", "at once (the default) or in a digest").choices(CADENCES),
      option("--changes <cadence>", "also send a digest of the most notable changes").choices(DIGEST_CADENCES),
      option("--owner <owner>", "only the links of this owner"),
      option("--name <name>", "what to call a URL, since only its host is shown"),
      option("--test", "also send a test message"),
    ],
    async run(session, [id, target], { channel, cadence, changes, owner, name, test }) {
      const made = await session.call("createSubscription", { id, target, channel, cadence, changes, owner, name });
      await session.print<typeof made>([...COLUMNS.slice(0, 5), { name: "secret", csvOnly: true }], [made]);
      if (made.warning) session.say(made.warning);
      if (made.secret) session.say(`Keep the signing secret now, since it is not shown again: ${made.secret}`);
      return test ? sendTest(session, id, made.id) : EXIT.done;
    },
  });
  command<[string]>(cli, {
    usage: "subscriptions <collection>",
    summary: "list who hears of a collection's alerts",
    group: GROUP,
    examples: ["subscriptions guides"],
    async run(session, [id]) {
      const none = "No one is subscribed, so alerts go to the administrator.";
      await session.print(COLUMNS, session.all("listSubscriptions", { id }), none);
    },
  });
  command<[string, string]>(cli, {
    usage: "unsubscribe <collection> <address-or-id>",
    summary: "end a subscription",
    group: GROUP,
    examples: ["unsubscribe guides curator@example.org", "unsubscribe guides SUBSCRIPTION_ID"],
    run: unsubscribe,
  });
  command<[string | undefined]>(cli, {
    usage: "deliveries [collection]",
    summary: "list a collection's messages, or the installation's own, and what became of them",
    group: GROUP,
    examples: ["deliveries guides", "deliveries"],
    async run(session, [id]) {
      if (id !== undefined)
        await session.print(DELIVERY_COLUMNS, session.all("listDeliveries", { id }), "There are no recent messages.");
      else {
        const none = "The installation has no recent messages of its own. Name a collection to see its alerts.";
        await session.print(DELIVERY_COLUMNS, session.all("listInstallationDeliveries", {}), none);
      }
    },
  });
}
