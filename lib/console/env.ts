import type { Context as HonoContext } from "hono";
import type { Actor } from "../app/access.ts";
import type { Context } from "../app/operation.ts";
import type { Call } from "../app/registry.ts";
import type { ServiceName } from "../web/services.ts";
import type { Screens } from "./slots.ts";

export type ConsoleDeps = Omit<Context, "actor"> &
  Readonly<{
    /** The network address that a request came from, for the limits on attempts to sign in. */
    clientOf(request: HonoContext): string;
    /** A sentence to show on every screen. */
    banner?: string;
  }>;

/** A form that was refused: where it was sent, what it held, and why. */
export type Refused = Readonly<{ action: string; typed: FormData; message: string }>;

/** What a screen is given. `actor` and `call` are there once its visitor is signed in. */
export type ConsoleEnv = {
  Variables: { deps: ConsoleDeps; features: readonly Screens[]; actor: Actor; call: Call; refused?: Refused };
};

export type Ctx = HonoContext<ConsoleEnv>;

/** The `:id` of the route. */
export const idOf = (c: Ctx): string => c.req.param("id") ?? "";

/** A field of the query. A filter that is left empty counts as absent. */
export const asked = <Value extends string = string>(c: Ctx, name: string): Value | undefined =>
  (c.req.query(name)?.trim() || undefined) as Value | undefined;

/** Whether an outside service is set up. */
export const isSet = (c: Ctx, service: ServiceName): boolean => Boolean(c.var.deps.home.settings.services[service]);
