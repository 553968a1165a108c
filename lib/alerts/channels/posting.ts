// What the channels that post JSON to a URL share. Whoever knows such a URL can post to it, so its path is a secret.

import { parseUrl } from "../../page/url.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { guardPassed, RefusalError } from "../../ports/errors.ts";
import { UndeliverableError } from "../../ports/mail.ts";
import { rowExists } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import { type Subscription, subscriptions } from "../../store/records/subscription.ts";
import type { ServiceReply } from "../../web/contract.ts";
import type { Outgoing, TargetRules } from "./channel.ts";

const MOST_TARGET_CHARS = 2048;
const POST_LIMITS = { timeoutMs: 15 * SECOND_MS, patienceMs: 5 * SECOND_MS, maxBytes: 4096 } as const;
/** What Slack allows one webhook. */
const POSTS_PER_MINUTE = 60;

function cleanUrl(target: string): string {
  const url = parseUrl(target);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MOST_TARGET_CHARS)
    throw new RefusalError(
      "invalid",
      `Give the address to post to. It starts with https:// or http:// and has at most ${MOST_TARGET_CHARS} characters.`,
    );
  if (url.username || url.password)
    throw new RefusalError(
      "invalid",
      "Leave the user name and password out of the address. Check the signature instead.",
    );
  return url.href;
}

export const SECRET_URL: TargetRules = {
  clean: cleanUrl,
  ignoresCase: false,
  masked: (target) => `${new URL(target).origin}/…`,
  maskedIn(text, target) {
    const { pathname, search } = new URL(target);
    const secrets = [pathname + search, pathname].filter((secret) => secret !== "/");
    return secrets.reduce((masked, secret) => masked.replaceAll(secret, "/…"), text);
  },
};

type JsonPost = Readonly<{
  body: string;
  headers?: Readonly<Record<string, string>>;
  /** Whether an endpoint that rejects the post, with a status of 4xx, would reject it again. */
  isRejectionFinal: boolean;
}>;

async function failureOf(
  home: Home,
  subscription: Subscription,
  post: JsonPost,
  { status, body }: ServiceReply,
): Promise<Error> {
  // Slack names the cause in a word, such as channel_not_found. Anything longer is a stranger's page.
  const cause = /^\w{1,60}$/.exec(Buffer.from(body).toString().trim())?.[0];
  const answer = `The endpoint answered HTTP ${status}${cause ? ` (${cause})` : ""}`;
  if (status === 410) {
    const disabled = `${answer}, so the subscription is switched off. Subscribe again to switch it on.`;
    await guardPassed(home.table.update(subscriptions.key(subscription), { set: { disabled } }, rowExists));
    return new UndeliverableError(disabled);
  }
  if (status < 400) return new Error(`${answer}. Redirects are not followed: subscribe the address that it leads to.`);
  const rejected = post.isRejectionFinal && status < 500 && status !== 408 && status !== 429;
  return rejected
    ? new UndeliverableError(`${answer}. Check that the address is still valid.`)
    : new Error(`${answer}.`);
}

/** Posts to the subscription's URL, and answers with a receipt. */
export async function postJson(home: Home, { subscription }: Outgoing, post: JsonPost): Promise<string> {
  if (!subscription) throw new UndeliverableError("The message has no subscription, and so no address to go to.");
  const reply = await home.web.call({
    url: subscription.target,
    method: "POST",
    headers: { "content-type": "application/json", ...post.headers },
    body: post.body,
    redirect: "manual",
    limit: { name: `subscription-${subscription.id}`, perMinute: POSTS_PER_MINUTE },
    ...POST_LIMITS,
  });
  if (reply.status >= 200 && reply.status < 300) return `HTTP ${reply.status}`;
  throw await failureOf(home, subscription, post, reply);
}
