// The link at the foot of a mail. Its token is all the proof there is: a mail program's one-click post (RFC 8058)
// comes with no session and no origin. Opening the link changes nothing, since mail scanners open links.
import { Hono } from "hono";
import { shownTarget } from "../../alerts/subscribers.ts";
import { subscriptionByToken } from "../../alerts/unsubscribing.ts";
import type { Actor } from "../../app/access.ts";
import { endSubscription } from "../../app/subscriptions.ts";
import { collections } from "../../store/records/collection.ts";
import type { ConsoleEnv, Ctx } from "../env.ts";
import { showBare } from "../frame/screen.tsx";
import { PostButton } from "../ui/form.tsx";

/** Mail is forwarded, so whoever used the link need not be the subscriber. */
const LINK_HOLDER: Actor = { id: "unsubscribe-link", name: "someone with its unsubscribe link" };

const unsubscribed = (c: Ctx) =>
  showBare(c, "You are unsubscribed", <p>No more alerts will come from this subscription.</p>);

async function unsubscribe(c: Ctx): Promise<Response> {
  const { home } = c.var.deps;
  const subscription = await subscriptionByToken(home, c.req.param("token") ?? "");
  if (subscription === "wrong") {
    c.status(404);
    return showBare(
      c,
      "This link does not work",
      <p>It is cut off or out of date, so nothing was changed. Use the whole link from the latest alert.</p>,
    );
  }
  if (subscription === "ended") return unsubscribed(c);
  const collection = await collections.get(home.table, { id: subscription.collectionId });
  if (!collection) return unsubscribed(c);
  if (c.req.method === "POST") {
    await endSubscription({ home, actor: LINK_HOLDER, collection }, subscription);
    return unsubscribed(c);
  }
  return showBare(
    c,
    "Unsubscribe?",
    <>
      <p>
        Alerts about “{collection.name}” will stop going to <strong>{shownTarget(subscription)}</strong>.
      </p>
      <PostButton action={c.req.path} look="primary">
        Unsubscribe
      </PostButton>
    </>,
  );
}

export const unsubscribeRoutes = new Hono<ConsoleEnv>().on(["GET", "POST"], "/unsubscribe/:token", unsubscribe);
