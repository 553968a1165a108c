// Where a collection's links point. This needs only their addresses, so it is always exact.
import { domainOf, hostOf } from "../../page/address.ts";
import { groupBy } from "../../ports/many.ts";
import { sum } from "../../stats/descriptive.ts";
import { type Measure, type Profile, rounded } from "./profile.ts";

const TOP_HOSTS = 10;

/** The paper's five sites under all their names, and then those that have arisen since. */
const SOCIAL_DOMAINS = new Set([
  ...["twitter.com", "x.com", "t.co", "facebook.com", "fb.com", "fb.me", "fb.watch", "youtube.com", "youtu.be"],
  ...["instagram.com", "instagr.am", "tumblr.com"],
  ...["bsky.app", "mastodon.social", "threads.com", "threads.net", "tiktok.com"],
]);

const isSocial = (host: string): boolean => SOCIAL_DOMAINS.has(host.split(".").slice(-2).join("."));

/** Without its scheme, parameters and closing slash. */
function trimmed(url: string): string {
  const { host, pathname, hash } = new URL(url);
  return host + pathname.replace(/;[^/]*/g, "").replace(/\/$/, "") + hash.split("?")[0];
}

/** d′ = (U − 1) / (|C| − 1): 0 when all are the same, and 1 when no two are. */
const diversityOf = (keys: readonly string[]): Measure =>
  keys.length < 2
    ? { missing: "There are fewer than two links." }
    : { value: (new Set(keys).size - 1) / (keys.length - 1) };

type SourceMetric = "uriDiversity" | "domainDiversity" | "hostnameDiversity" | "socialMediaRate" | "topHostsShare";

export function sourcesOf(
  urls: readonly string[],
  links = urls.length,
): Record<SourceMetric, Measure> & Pick<Profile, "hosts"> {
  const hosts = urls.map(hostOf);
  const shareOf = (count: number): Measure =>
    urls.length === 0 ? { missing: "There are no links." } : { value: count / urls.length };
  const top = [...groupBy(hosts, (host) => host)]
    .map(([host, { length }]) => ({
      host,
      links: Math.round((length * links) / urls.length),
      share: rounded(length / urls.length),
    }))
    .sort((a, b) => b.links - a.links || (a.host < b.host ? -1 : 1))
    .slice(0, TOP_HOSTS);
  return {
    uriDiversity: diversityOf(urls.map(trimmed)),
    domainDiversity: diversityOf(hosts.map(domainOf)),
    hostnameDiversity: diversityOf(hosts),
    socialMediaRate: shareOf(hosts.filter(isSocial).length),
    topHostsShare: shareOf(sum(top.map(({ links }) => links))),
    hosts: top,
  };
}
