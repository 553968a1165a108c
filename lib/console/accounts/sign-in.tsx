// Signing in and out. These are the only screens of accounts that a stranger may see.
import { Hono } from "hono";
import { mailSignInLink, personOfLink, redeemSignInLink } from "../../app/accounts/links.ts";
import { nameOf } from "../../app/accounts/people.ts";
import type { Pending } from "../../app/accounts/provider.ts";
import { closeSession, type OpenedSession } from "../../app/accounts/sessions.ts";
import { MINUTE_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { ConsoleEnv, Ctx } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { once, onceField } from "../frame/once.ts";
import { showBare } from "../frame/screen.tsx";
import { submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { Button, Field, Form } from "../ui/form.tsx";
import { cookieFor } from "./cookies.ts";
import { ownPath } from "./gate.ts";

const AWAY_AT_MOST_MS = 15 * MINUTE_MS;

const nextOf = (c: Ctx): string => ownPath(c.req.query("next") ?? c.var.refused?.typed.get("next"));

function signInScreen(c: Ctx): Response {
  const { settings, mail } = c.var.deps.home;
  const { oidc } = settings;
  const next = nextOf(c);
  const byMail = mail ? (
    <Form action="/sign-in" fields={{ next, ...onceField() }}>
      <Field
        name="email"
        type="email"
        label="Your mail address"
        autocomplete="email"
        hint="We send you a link. There is no password."
        required
      />
      <Button look={oidc ? undefined : "primary"}>Send me a link</Button>
    </Form>
  ) : (
    <p>This installation cannot send mail. Ask an administrator for a link to sign in.</p>
  );
  return showBare(
    c,
    "Sign in",
    <>
      {oidc && (
        <p>
          <a class="button primary" href={withQuery("/oidc/start", { next })}>
            Sign in through your institution
          </a>
        </p>
      )}
      {!oidc?.only && byMail}
    </>,
  );
}

function sentScreen(c: Ctx): Response {
  return showBare(
    c,
    "Look in your mail",
    <>
      <p>If that address has been added to linkdrift, a link is on its way. It works once, for half an hour.</p>
      <p class="hint">If nothing comes, an administrator can hand you a link.</p>
    </>,
  );
}

const mailLink = once(async (c, form) => {
  await mailSignInLink(c.var.deps.home, form.text("email"), c.var.deps.clientOf(c), ownPath(form.text("next")));
  return sentScreen(c);
}, sentScreen);

/** A link that is spent leads back to asking for one. */
async function withLink(
  c: Ctx,
  next: string,
  use: (secret: string, client: string) => Promise<Response>,
): Promise<Response> {
  try {
    return await use(c.req.param("secret") ?? "", c.var.deps.clientOf(c));
  } catch (error) {
    if (!(error instanceof RefusalError && error.kind === "unauthorized")) throw error;
    return goTo(c, withQuery("/sign-in", { next }), { text: error.message, tone: "warn" });
  }
}

function linkScreen(c: Ctx): Promise<Response> {
  return withLink(c, nextOf(c), async (secret, client) =>
    showBare(
      c,
      `Sign in as ${nameOf(await personOfLink(c.var.deps.home, secret, client))}`,
      <Form action={c.req.path} fields={{ next: nextOf(c) }}>
        <Button look="primary">Sign in</Button>
      </Form>,
    ),
  );
}

function enter(c: Ctx, { secret, lastsMs }: OpenedSession, next: unknown): Response {
  cookieFor(c.var.deps, "session").write(c, secret, lastsMs);
  return c.redirect(ownPath(next), 303);
}

async function leaveForProvider(c: Ctx): Promise<Response> {
  const { url, pending } = await (await import("../../app/accounts/provider.ts")).beginSignIn(c.var.deps.home);
  cookieFor(c.var.deps, "oidc").write(
    c,
    new URLSearchParams({ ...pending, next: nextOf(c) }).toString(),
    AWAY_AT_MOST_MS,
  );
  return c.redirect(url, 303);
}

async function returnFromProvider(c: Ctx): Promise<Response> {
  const { deps } = c.var;
  const cookie = cookieFor(deps, "oidc");
  const { state, nonce, verifier, next } = Object.fromEntries(new URLSearchParams(cookie.read(c)));
  cookie.erase(c);
  if (!state || !nonce || !verifier)
    return goTo(c, "/sign-in", { text: "That sign-in was not begun here, or took too long. Try again.", tone: "warn" });
  const pending: Pending = { state, nonce, verifier };
  const { finishSignIn } = await import("../../app/accounts/provider.ts");
  return enter(c, await finishSignIn(deps.home, new URL(c.req.url).search, pending, deps.clientOf(c)), next);
}

export const signInRoutes = new Hono<ConsoleEnv>()
  .get("/sign-in", signInScreen)
  .post("/sign-in", submit(mailLink, signInScreen))
  .get("/sign-in/:secret", linkScreen)
  .post(
    "/sign-in/:secret",
    submit((c, form) => {
      const next = ownPath(form.text("next"));
      return withLink(c, next, async (secret, client) =>
        enter(c, await redeemSignInLink(c.var.deps.home, secret, client), next),
      );
    }),
  )
  .get("/oidc/start", leaveForProvider)
  .get("/oidc/callback", returnFromProvider)
  .post("/sign-out", async (c) => {
    const cookie = cookieFor(c.var.deps, "session");
    const secret = cookie.read(c);
    if (secret) await closeSession(c.var.deps.home, secret);
    cookie.erase(c);
    return goTo(c, "/sign-in", "You are signed out.");
  });
