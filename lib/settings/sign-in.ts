// The settings for signing in through an OpenID Connect provider. docs/administrators/accounts.md describes them.
import { addressSetting, type Environment, refuseSetting, settingOf } from "./environment.ts";

type GroupRole = Readonly<{ group: string; role: "viewer" | "curator" | "admin"; collection?: string }>;

export type OidcSettings = Readonly<{
  issuer: string;
  clientId: string;
  clientSecret?: string;
  scopes: string;
  /** No emailed or printed link signs anyone in. */
  only: boolean;
  /** Mail domains whose addresses count as verified when the provider does not say whether they are. */
  trustedDomains: readonly string[];
  groupsClaim: string;
  roles: readonly GroupRole[];
}>;

/** A group's name may itself hold `=` and `,`, as a directory's names do. */
function readRole(rule: string): GroupRole {
  const [, group, role, collection] = rule.match(/^(.+?)\s*=\s*(viewer|curator|admin)(?:\s*:\s*(.+))?$/) ?? [];
  if (!group)
    return refuseSetting("oidcRoles", `rules such as "staff=viewer; maps-team=curator:Maps", which "${rule}" is not`);
  return { group, role: role as GroupRole["role"], collection };
}

export function readOidcSettings(environment: Environment): OidcSettings | undefined {
  const get = (name: string): string | undefined => settingOf(environment, name);
  const only = get("oidcOnly") ?? "false";
  if (!/^(true|false)$/.test(only)) refuseSetting("oidcOnly", "true or false");
  const issuer = addressSetting(environment, "oidcIssuer");
  if (issuer === undefined)
    return only === "true" ? refuseSetting("oidcIssuer", "set, or nobody could sign in") : undefined;
  const { protocol, hostname } = new URL(issuer);
  if (protocol === "http:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname))
    refuseSetting("oidcIssuer", "an https address");
  return {
    issuer,
    clientId: get("oidcClientId") ?? refuseSetting("oidcClientId", "set along with the issuer"),
    clientSecret: get("oidcClientSecret"),
    scopes: get("oidcScopes") ?? "openid email profile",
    only: only === "true",
    trustedDomains:
      get("oidcTrustedDomains")
        ?.toLowerCase()
        .match(/[^\s,;@]+/g) ?? [],
    groupsClaim: get("oidcGroupsClaim") ?? "groups",
    roles: (get("oidcRoles") ?? "")
      .split(";")
      .map((rule) => rule.trim())
      .filter(Boolean)
      .map(readRole),
  };
}
