// What an owner opens from their digest, with no account. Opening a link changes nothing, since mail scanners open links.
import { Hono } from "hono";
import type { Actor } from "../../../app/access.ts";
import { recordActivity } from "../../../app/activity.ts";
import { asked, type ConsoleEnv, type Ctx } from "../../../console/env.ts";
import { showBare, showToGuest } from "../../../console/frame/screen.tsx";
import { PostButton } from "../../../console/ui/form.tsx";
import { Callout, PageHeader } from "../../../console/ui/page.tsx";
import { masked } from "../../../page/credentials.ts";
import { emailOf, isUnsubscribed } from "../directory.ts";
import { pageOfTasks } from "../operations/worklist.ts";
import { changeOwner } from "../records.ts";
import { holderOfToken, type TokenHolder } from "../tokens.ts";
import { Tasks } from "./tasks.tsx";

const TASKS_A_SCREEN = 100;

/** Mail is forwarded, so whoever used the link need not be the owner. */
const LINK_HOLDER: Actor = { id: "worklist-link", name: "someone with the link in their digest" };

type Guest = TokenHolder & Readonly<{ path: string }>;

const forGuest =
  (screen: (c: Ctx, guest: Guest) => Response | Promise<Response>) =>
  async (c: Ctx): Promise<Response> => {
    const token = c.req.param("token") ?? "";
    const holder = await holderOfToken(c.var.deps.home.table, token);
    if (holder) return screen(c, { ...holder, path: `/worklist/${token}` });
    c.status(404);
    return showBare(
      c,
      "This link does not work",
      <p>
        It is cut off or has been ended. Use the whole link from your latest digest, or ask the collection's curator.
      </p>,
    );
  };

async function worklist(c: Ctx, { collection, owner, path }: Guest): Promise<Response> {
  const tasks = await pageOfTasks(c.var.deps.home, owner, { limit: TASKS_A_SCREEN, cursor: asked(c, "cursor") });
  return showToGuest(
    c,
    `Links to mend · ${collection.name}`,
    <>
      <PageHeader title="Links to mend">
        On the pages of {masked(owner.name)} in “{collection.name}”. There is nothing to tick off: a link leaves this
        list once its page has been read again and found mended.
      </PageHeader>
      {isUnsubscribed(owner) && (
        <Callout action={<PostButton action={`${path}/subscribe`}>Get the digests again</PostButton>}>
          You are unsubscribed, and get no more digests. This list stays up to date.
        </Callout>
      )}
      <Tasks {...masked(tasks)} />
      {!isUnsubscribed(owner) && (
        <p class="hint">
          Digests go to {emailOf(owner)}. <a href={`${path}/unsubscribe`}>Unsubscribe</a>
        </p>
      )}
    </>,
  );
}

const askToUnsubscribe = (c: Ctx, { collection, owner, path }: Guest): Response =>
  showBare(
    c,
    "Unsubscribe?",
    <>
      <p>
        Digests about “{collection.name}” will stop going to <strong>{emailOf(owner)}</strong>. Its curators will see
        that you have unsubscribed.
      </p>
      <PostButton action={`${path}/unsubscribe`} look="primary">
        Unsubscribe
      </PostButton>
    </>,
  );

async function setSubscribed(c: Ctx, { collection, owner }: Guest, isWanted: boolean): Promise<void> {
  if (isUnsubscribed(owner) !== isWanted) return;
  const { home } = c.var.deps;
  const unsubscribedEmail = isWanted ? undefined : emailOf(owner);
  await changeOwner(home.table, { collectionId: collection.id, id: owner.id, unsubscribedEmail });
  const deed = `${isWanted ? "resumed" : "stopped"} the digests of ${owner.name}`;
  await recordActivity({ home, actor: LINK_HOLDER, collection }, deed);
}

/** A mail program's one-click post must not be answered with a redirect (RFC 8058). */
async function unsubscribe(c: Ctx, guest: Guest): Promise<Response> {
  await setSubscribed(c, guest, false);
  return showBare(
    c,
    "You are unsubscribed",
    <p>
      No more digests will come. You can still open <a href={guest.path}>your worklist</a>.
    </p>,
  );
}

async function subscribe(c: Ctx, guest: Guest): Promise<Response> {
  await setSubscribed(c, guest, true);
  return c.redirect(guest.path, 303);
}

export const guestRoutes = new Hono<ConsoleEnv>()
  .get("/worklist/:token", forGuest(worklist))
  .get("/worklist/:token/unsubscribe", forGuest(askToUnsubscribe))
  .post("/worklist/:token/unsubscribe", forGuest(unsubscribe))
  .post("/worklist/:token/subscribe", forGuest(subscribe));
