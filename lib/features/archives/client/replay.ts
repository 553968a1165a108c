// Fetching a copy as it was first served, without the archive's banner or rewritten links.
import { normalizeUrl } from "../../../page/address.ts";
import { headerFacts } from "../../../page/exchange.ts";
import { ServiceError, type ServiceReply } from "../../../web/contract.ts";
import { isSuccess } from "../../../web/wire/headers.ts";
import { type Access, limitFor, type Memento, type Replayed } from "./archive.ts";

const MOST_HOPS = 10;

/** Wayback, pywb and their kin all put a timestamp and an optional modifier before the captured address. */
const REPLAY_ADDRESS = /^(.*?\/)(\d{14})(?:[a-z]{2}_)?\/(https?:.*)$/;

const withModifier = (address: string, modifier: string): string =>
  address.replace(REPLAY_ADDRESS, (_, prefix, timestamp, url) => `${prefix}${timestamp}${modifier}/${url}`);

const capturedUrlOf = (address: string): string | undefined => normalizeUrl(REPLAY_ADDRESS.exec(address)?.[3] ?? "");

/** An unrewritten redirect points at the live web, so its target is looked up in the archive at the same time. */
function nextHop(address: string, location: string): string | undefined {
  const asGiven = normalizeUrl(location, address);
  if (asGiven && REPLAY_ADDRESS.test(asGiven)) return withModifier(asGiven, "id_");
  const [, prefix, timestamp, captured] = REPLAY_ADDRESS.exec(address) ?? [];
  if (!captured) return asGiven && new URL(asGiven).origin === new URL(address).origin ? asGiven : undefined;
  const target = normalizeUrl(location, captured);
  return target && `${prefix}${timestamp}id_/${target}`;
}

function ask({ web, trusted, ...rest }: Access, url: string, homeOrigin: string): Promise<ServiceReply> {
  return web.call({
    ...rest,
    url,
    redirect: "manual",
    headers: { prefer: "original-content, original-links" },
    limit: limitFor(web, url, "replay"),
    // Trust is in the address that the administrator set, not in others that its replies name.
    trusted: trusted && new URL(url).origin === homeOrigin,
  });
}

const archivedAtMs = (reply: ServiceReply): number | undefined =>
  Date.parse(reply.headers["memento-datetime"] ?? "") || undefined;

async function follow(access: Access, memento: Memento, start: string, home: string): Promise<Replayed | undefined> {
  let address: string | undefined = start;
  let timeMs: number | undefined;
  let redirects = 0;
  for (let hop = 0; address !== undefined && hop <= MOST_HOPS; hop++) {
    const reply = await ask(access, address, home);
    const archived = archivedAtMs(reply);
    timeMs ??= archived;
    if (reply.status >= 300 && reply.status < 400 && reply.headers.location) {
      // A redirect with no date is the archive's own, to its nearest copy.
      if (archived) redirects++;
      address = nextHop(address, reply.headers.location);
      continue;
    }
    if (!archived && reply.status >= 500)
      throw new ServiceError(`${new URL(address).host} answered HTTP ${reply.status} for a copy. Try again later.`);
    if ((!archived && !(hop === 0 && isSuccess(reply.status))) || reply.cutShort) return undefined;
    const exchange = {
      url: memento.url,
      finalUrl: (redirects > 0 && capturedUrlOf(address)) || memento.url,
      status: reply.status,
      redirects: redirects || undefined,
      contentType: headerFacts(reply.headers).contentType,
    };
    return { timeMs: timeMs ?? memento.timeMs, viewUrl: withModifier(address, ""), exchange, body: reply.body };
  }
  return undefined;
}

/** `archiveUrl` is the address that the archive was opened by. */
export const replayRaw = (access: Access, archiveUrl: string, memento: Memento): Promise<Replayed | undefined> =>
  follow(access, memento, withModifier(memento.viewUrl, "id_"), new URL(archiveUrl).origin);
