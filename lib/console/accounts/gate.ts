// What stands before every screen: the check against forged posts, and the session.
import type { MiddlewareHandler } from "hono";
import { actorOfSession } from "../../app/accounts/sessions.ts";
import { callAs } from "../../app/registry.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { ConsoleDeps, ConsoleEnv } from "../env.ts";
import { cookieFor } from "./cookies.ts";

/** `text` if it is a path of this site, and otherwise `fallback`. */
export function ownPath(text: unknown, fallback = "/"): string {
  const base = "http://own.invalid";
  const url = typeof text === "string" && text.startsWith("/") ? URL.parse(text, base) : null;
  return url?.origin === base && !url.pathname.startsWith("//") ? url.pathname + url.search + url.hash : fallback;
}

/** Browsers say where a post comes from, and no page can make them lie. One that says nothing is refused. */
export function sameOriginOnly({ home }: ConsoleDeps): MiddlewareHandler {
  const publicOrigin = home.settings.publicUrl && new URL(home.settings.publicUrl).origin;
  return async (c, next) => {
    const [site, origin] = [c.req.header("Sec-Fetch-Site"), c.req.header("Origin")];
    const ours = site
      ? site === "same-origin"
      : origin !== undefined && [publicOrigin, new URL(c.req.url).origin].includes(origin);
    if (!ours && c.req.method !== "GET" && c.req.method !== "HEAD") {
      throw new RefusalError(
        "forbidden",
        "That form was not sent from linkdrift's own page. Go back, reload the page and try again.",
      );
    }
    await next();
  };
}

export function signedIn(deps: ConsoleDeps): MiddlewareHandler<ConsoleEnv> {
  const { home, wakeJobs } = deps;
  const session = cookieFor(deps, "session");
  return async (c, next) => {
    const secret = session.read(c);
    const actor = secret && (await actorOfSession(home, secret));
    if (!actor) {
      const { pathname, search } = new URL(c.req.url);
      const back =
        c.req.method === "GET" && pathname !== "/" ? `?${new URLSearchParams({ next: pathname + search })}` : "";
      return c.redirect(`/sign-in${back}`, 303);
    }
    c.set("actor", actor);
    c.set("call", callAs({ home: { ...home, isInRequest: true }, wakeJobs, actor }));
    return next();
  };
}
