// An installation's settings, read from LINKDRIFT_* variables in both homes.
// docs/administrators/settings.md describes them.
import { SECOND_MS } from "../ports/clock.ts";
import type { WebSettings } from "../web/contract.ts";
import { SERVICES } from "../web/services.ts";
import { addressSetting, type Environment, refuseSetting, settingOf } from "./environment.ts";
import { type OidcSettings, readOidcSettings } from "./sign-in.ts";

export type Settings = WebSettings &
  Readonly<{
    /** Told of outages, and of the alerts of any collection that has no subscriber. */
    adminEmail?: string;
    /** Where people reach the console, with no slash at the end. Mail links to it. */
    publicUrl?: string;
    /** Where readers' browsers fetch published scripts, if that is not `publicUrl`. */
    publishedUrl?: string;
    /** Every visit is kept for at least this long. */
    keepDays: number;
    oidc?: OidcSettings;
  }>;

function readServices(environment: Environment): WebSettings["services"] {
  const entries = Object.entries(SERVICES).map(([name, fallback]) => {
    if (settingOf(environment, name) === "off") return [name, undefined];
    return [name, (name.endsWith("Url") ? addressSetting : settingOf)(environment, name) ?? fallback];
  });
  return Object.fromEntries(entries);
}

function readAllowPrivate(value = "false"): WebSettings["allowPrivate"] {
  if (/^(true|1|all)$/i.test(value)) return true;
  return /^(false|0)$/i.test(value) ? false : value.split(/[\s,]+/).filter(Boolean);
}

export function readSettings(environment: Environment): Settings {
  const get = (name: string): string | undefined => settingOf(environment, name);
  const hostDelaySeconds = Number(get("hostDelay") ?? 1);
  if (!(hostDelaySeconds >= 0 && hostDelaySeconds <= 3600)) refuseSetting("hostDelay", "from 0 to 3600 seconds");
  const keepDays = get("keepDays") === "forever" ? Infinity : Number(get("keepDays") ?? 90);
  if (!(keepDays >= 30)) refuseSetting("keepDays", '30 or more, or "forever"');
  const adminEmail = get("adminEmail");
  if (adminEmail && !/^[^\s@<>,]+@[^\s@<>,]+$/.test(adminEmail)) refuseSetting("adminEmail", "one mail address");
  return {
    adminEmail,
    keepDays,
    contact: get("contact") ?? adminEmail,
    allowPrivate: readAllowPrivate(get("allowPrivate")),
    hostDelayMs: hostDelaySeconds * SECOND_MS,
    publicUrl: addressSetting(environment, "publicUrl")?.replace(/\/+$/, ""),
    publishedUrl: addressSetting(environment, "publishedUrl")?.replace(/\/+$/, ""),
    proxyUrl: addressSetting(environment, "proxyUrl"),
    browser: get("browser"),
    oidc: readOidcSettings(environment),
    services: readServices(environment),
  };
}
