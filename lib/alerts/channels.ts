// One try at getting a message to its recipient.
import { SECOND_MS } from "../ports/clock.ts";
import { won } from "../ports/errors.ts";
import { type Letter, UndeliverableError } from "../ports/mail.ts";
import { rowExists } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import type { Bulletin, Delivery, Note } from "../store/records/delivery.ts";
import { type Subscription, subscriptions } from "../store/records/subscription.ts";
import { withSignInLink } from "../store/sign-in-links.ts";
import type { ServiceReply } from "../web/contract.ts";
import { chatBody } from "./chat.ts";
import { mailHtml } from "./mail-html.ts";
import { type Footer, mailText } from "./mail-text.ts";
import { unsubscribeToken } from "./subscribers.ts";
import { signatureHeaders, webhookBody } from "./webhook.ts";
import { type Action, commandWord, word } from "./wording.ts";

/** Stands in when there is no one to tell. The embedded home writes such mail to a file, and no server is given it. */
export const NOBODY = "nobody@linkdrift.invalid";

const POST_LIMITS = { timeoutMs: 15 * SECOND_MS, patienceMs: 5 * SECOND_MS, maxBytes: 4096 } as const;
/** What Slack allows one webhook. */
const POSTS_PER_MINUTE = 60;

export type Parcel = Readonly<{ delivery: Delivery; content: Bulletin | Note; subscription?: Subscription }>;

function footerOf({ collection }: Bulletin, { delivery, subscription }: Parcel, publicUrl?: string): Footer {
  if (!subscription) {
    const reason =
      delivery.recipient === NOBODY
        ? "No one is subscribed to these links, and LINKDRIFT_ADMIN_EMAIL is not set."
        : "You get this as the administrator, because no one is subscribed to these links.";
    const command = `linkdrift subscribe ${commandWord(collection)} ADDRESS`;
    return { reason, action: { label: "To subscribe someone", command } };
  }
  const { cadence, owner, id } = subscription;
  const what = cadence === "at-once" ? "alerts" : `a ${cadence} digest`;
  const action: Action = publicUrl
    ? { label: "Unsubscribe", url: `${publicUrl}/unsubscribe/${unsubscribeToken(subscription)}` }
    : { label: "To unsubscribe", command: `linkdrift unsubscribe ${commandWord(collection)} ${id}` };
  return {
    reason: `You are subscribed to ${what} for ${owner ? `the links of ${owner} in ` : ""}this collection.`,
    action,
  };
}

async function letterOf(home: Home, parcel: Parcel): Promise<Letter> {
  const { publicUrl } = home.settings;
  const { delivery, content } = parcel;
  const envelope = { id: delivery.id, to: delivery.recipient, subject: delivery.subject };
  if ("text" in content) {
    const { text, html, unsubscribeUrl, signIn } = content;
    return { ...envelope, text: signIn ? await withSignInLink(home, text, signIn) : text, html, unsubscribeUrl };
  }
  const message = word(content, publicUrl);
  const footer = footerOf(content, parcel, publicUrl);
  return {
    ...envelope,
    text: mailText(message, footer),
    html: mailHtml(message, footer),
    unsubscribeUrl: footer.action && "url" in footer.action ? footer.action.url : undefined,
  };
}

async function sendMail(home: Home, parcel: Parcel): Promise<string> {
  const { mail } = home;
  if (!mail)
    throw new UndeliverableError(
      "No mail can be sent, because the deployment has no sender. Verify an address in SES and deploy with it as the sender.",
    );
  try {
    return await mail.send(await letterOf(home, parcel));
  } catch (cause) {
    if (parcel.delivery.recipient !== NOBODY || !(cause instanceof UndeliverableError)) throw cause;
    const remedy = "There is no one to tell: subscribe someone, or set LINKDRIFT_ADMIN_EMAIL.";
    throw new UndeliverableError(`${remedy} ${cause.message}`, { cause });
  }
}

async function publish({ topic, settings }: Home, { delivery, content }: Parcel): Promise<string> {
  if (!topic) throw new UndeliverableError("This installation has no topic.");
  const { subject, kind } = delivery;
  await topic.publish(
    "text" in content
      ? { subject, text: content.text, attributes: { kind } }
      : {
          subject,
          text: mailText(word(content, settings.publicUrl)),
          attributes: { kind, collection: content.collection.name },
        },
  );
  return "published";
}

function bodyOf({ delivery, content }: Parcel, publicUrl?: string): string {
  if (delivery.channel !== "slack" && delivery.channel !== "teams") return webhookBody(delivery, content, publicUrl);
  return chatBody(delivery.channel, "text" in content ? content : word(content, publicUrl));
}

async function failureOf(home: Home, subscription: Subscription, { status, body }: ServiceReply): Promise<Error> {
  // Slack names the cause in a word, such as channel_not_found. Anything longer is a stranger's page.
  const cause = /^\w{1,60}$/.exec(Buffer.from(body).toString().trim())?.[0];
  const answer = `The endpoint answered HTTP ${status}${cause ? ` (${cause})` : ""}`;
  if (status === 410) {
    const disabled = `${answer}, so the subscription is switched off. Subscribe again to switch it on.`;
    await won(home.table.update(subscriptions.key(subscription), { set: { disabled } }, rowExists));
    return new UndeliverableError(disabled);
  }
  if (status < 400) return new Error(`${answer}. Redirects are not followed: subscribe the address that it leads to.`);
  // Someone's own endpoint may be mended by tomorrow. A chat service that rejects a post will reject it again.
  const rejected = subscription.channel !== "webhook" && status < 500 && status !== 408 && status !== 429;
  return rejected
    ? new UndeliverableError(`${answer}. Check that the address is still valid.`)
    : new Error(`${answer}.`);
}

async function post(home: Home, parcel: Parcel, subscription: Subscription): Promise<string> {
  const body = bodyOf(parcel, home.settings.publicUrl);
  const { secret, target, id } = subscription;
  const signature = secret ? signatureHeaders(secret, parcel.delivery.id, body, home.clock.nowMs()) : {};
  const reply = await home.web.call({
    url: target,
    method: "POST",
    headers: { "content-type": "application/json", ...signature },
    body,
    redirect: "manual",
    limit: { name: `subscription-${id}`, perMinute: POSTS_PER_MINUTE },
    ...POST_LIMITS,
  });
  if (reply.status >= 200 && reply.status < 300) return `HTTP ${reply.status}`;
  throw await failureOf(home, subscription, reply);
}

/** Answers with a receipt. Throws `UndeliverableError` when trying again cannot help. */
export function transmit(home: Home, parcel: Parcel): Promise<string> {
  const { delivery, subscription } = parcel;
  if (delivery.channel === "topic") return publish(home, parcel);
  return subscription && delivery.channel !== "email" ? post(home, parcel, subscription) : sendMail(home, parcel);
}
