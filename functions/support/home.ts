// The AWS home, as a function's environment describes it.
import { MINUTE_MS } from "../../lib/ports/clock.ts";
import type { Ports } from "../../lib/ports/ports.ts";
import { type Environment, settingOf } from "../../lib/settings/environment.ts";
import type { Home } from "../../lib/settings/home.ts";
import { readSettings } from "../../lib/settings/settings.ts";
import { createWeb, type WebOptions } from "../../lib/web/web.ts";
import { log } from "./handler.ts";
import { stores } from "./stores.ts";

const SECRETS_FRESH_MS = 15 * MINUTE_MS;

/** Secrets are laid over a copy, and never put in the process's own environment. */
async function readEnvironment(): Promise<Environment> {
  const secretArn = settingOf(process.env, "awsSecret");
  if (!secretArn) return process.env;
  const { readSecretSettings } = await import("../../lib/adapters/aws/secrets.ts");
  return { ...process.env, ...(await readSecretSettings(secretArn)) };
}

/** Keeps what `open` makes between invocations, and makes it anew now and then, so that a changed secret is picked up. */
export function cachedBetweenCalls<T>(open: (environment: Environment) => T | Promise<T>): () => Promise<T> {
  let held: { value: T; untilMs: number } | undefined;
  return async () => {
    const nowMs = stores.clock.nowMs();
    if (!held || nowMs >= held.untilMs)
      held = { value: await open(await readEnvironment()), untilMs: nowMs + SECRETS_FRESH_MS };
    return held.value;
  };
}

export function homeOf(
  environment: Environment,
  carriers: Pick<Ports, "mail" | "topic"> = {},
  options?: WebOptions,
): Home {
  const settings = readSettings(environment);
  return { ...stores, ...carriers, settings, web: createWeb(stores, settings, options) };
}

/** Lambda freezes the process when a handler returns, so the hosts that it holds must be given back first. */
export async function releaseHostsAfter<T>({ web }: Home, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } finally {
    await web
      .release()
      .catch((error) => log.warn("Could not give back the hosts. Their leases will expire.", { error }));
  }
}
