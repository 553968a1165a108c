// What a registry says of a domain (RFC 9083), and which registry to ask (RFC 9224).
import { getDomain } from "tldts";
import { z } from "zod";
import { hostOf } from "../../page/address.ts";
import type { WaitOptions, Web } from "../../web/contract.ts";
import { jsonOf, serviceSetting } from "../../web/service.ts";

/** Registries publish no common limit, and the strictest allow about this many. */
const RDAP_PER_MINUTE = 10;

/** The base address of each ending's registry. */
export type Registries = Readonly<Record<string, string>>;

export type Registration = Readonly<
  | { state: "registered"; registeredAtMs?: number; expiresAtMs?: number; beingDeleted: boolean }
  | { state: "unregistered" }
  /** The ending has no RDAP service, as with some countries', or its service does not cover this name. */
  | { state: "unknown" }
>;

const BOOTSTRAP = z.object({ services: z.array(z.tuple([z.array(z.string()), z.array(z.string())])) });
const DOMAIN = z.object({
  events: z.array(z.object({ eventAction: z.string(), eventDate: z.string().nullish() })).nullish(),
  status: z.array(z.string()).nullish(),
});

/** The name that a registry sold: `github.io` for `someone.github.io`. Undefined for an address or a bare name. */
export const registeredDomainOf = (url: string): string | undefined => getDomain(url) ?? undefined;

export async function fetchRegistries(web: Web, manner: WaitOptions = {}): Promise<Registries> {
  const reply = await web.call({ ...manner, url: serviceSetting(web, "rdapUrl"), trusted: true });
  const { services } = jsonOf(reply, "The list of RDAP registries", BOOTSTRAP);
  return Object.fromEntries(
    services.flatMap(([endings, bases]) => {
      const base = bases.find((url) => url.startsWith("https://")) ?? bases.find((url) => url.startsWith("http://"));
      return base && URL.canParse(base) ? endings.map((ending) => [ending.toLowerCase(), base]) : [];
    }),
  );
}

/** The longest ending that matches wins. */
function registryOf(domain: string, registries: Registries): string | undefined {
  const endings = domain.split(".").map((_, i, labels) => labels.slice(i).join("."));
  const ending = endings.find((candidate) => Object.hasOwn(registries, candidate));
  return ending === undefined ? undefined : registries[ending];
}

/**
 * The second-level zones in which a country's registry sells names. Others, such as `ac.uk`, are run by other bodies.
 */
const ZONE_ON_SALE = /^(co|com|net|org|me|ltd|plc|info|biz)\.\w+$/;
/** Names that were given out before their registry existed, and that it does not list. */
const KEPT_APART = /^(parliament|police|nhs|mod|bl|nls|jet|british-library|national-library-scotland)\.uk$/;

/** A registry also answers 404 for a name that is not its own to list. */
function wouldBeListed(domain: string, registries: Registries): boolean {
  const zone = domain.slice(domain.indexOf(".") + 1);
  return (Object.hasOwn(registries, zone) || ZONE_ON_SALE.test(zone)) && !KEPT_APART.test(domain);
}

export async function lookUpDomain(
  web: Web,
  registries: Registries,
  domain: string,
  manner: WaitOptions = {},
): Promise<Registration> {
  const base = registryOf(domain, registries);
  if (!base) return { state: "unknown" };
  const reply = await web.call({
    ...manner,
    url: `${base}${base.endsWith("/") ? "" : "/"}domain/${encodeURIComponent(domain)}`,
    headers: { accept: "application/rdap+json" },
    limit: { name: `rdap/${hostOf(base)}`, perMinute: RDAP_PER_MINUTE },
    trusted: new URL(base).origin === new URL(serviceSetting(web, "rdapUrl")).origin,
  });
  if (reply.status === 404) return { state: wouldBeListed(domain, registries) ? "unregistered" : "unknown" };
  const { events, status } = jsonOf(reply, `The registry of ${domain}`, DOMAIN);
  const timeOf = (action: string): number | undefined =>
    Date.parse(events?.find(({ eventAction }) => eventAction === action)?.eventDate ?? "") || undefined;
  return {
    state: "registered",
    // Some registries record a mere renewal as `reregistration`. Only a new `registration` shows that the name was let go.
    registeredAtMs: timeOf("registration"),
    expiresAtMs: timeOf("expiration"),
    beingDeleted: status?.some((one) => /^(redemption period|pending delete)$/i.test(one)) ?? false,
  };
}
