// Asks those who keep a list whether the thing that a link names is still on it.
import { unescape as percentDecode } from "node:querystring";
import { hostOf } from "../../page/address.ts";
import type { Exchange } from "../../page/exchange.ts";
import { shorten } from "../../page/text.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { ServiceError, type ServiceReply, type Web } from "../contract.ts";
import { jsonOf, serviceSetting } from "../service.ts";
import type { ServiceName } from "../services.ts";

type Answer = NonNullable<Exchange["registry"]>;
type Caller = Pick<Web, "call" | "settings">;

export type Entry = Readonly<{
  name: string;
  service: ServiceName;
  path: string;
  /** A removed video's page answers 200, so its registry is asked at every visit. */
  always: boolean;
  read(reply: ServiceReply): Omit<Answer, "name">;
}>;

const RESOLVERS = /^((dx\.|www\.)?doi\.org|(hdl\.|www\.)?handle\.net)$/;
const YOUTUBE = /^((www|m|music)\.)?youtube(-nocookie)?\.com$/;
const VIMEO = /^((www|player)\.)?vimeo\.com$/;
const PER_MINUTE = 120;
const MOST_TITLE_CHARS = 120;

/** The API's code is 1 for a handle with values, 200 for one without, and 100 for none. A bare 404 may be a proxy's. */
function readHandle(reply: ServiceReply): Omit<Answer, "name"> {
  const status = reply.status === 404 ? 200 : reply.status;
  const code = jsonOf<{ responseCode?: unknown } | null>({ ...reply, status }, "The Handle API")?.responseCode;
  return { says: code === 1 || code === 200 ? "exists" : code === 100 ? "gone" : "unsure" };
}

/** A 401 or 403 may only mean that embedding is switched off. YouTube answers 400 for an id that never existed. */
function readOembed(reply: ServiceReply): Omit<Answer, "name"> {
  if ([400, 404, 410].includes(reply.status)) return { says: "gone" };
  const title = jsonOf<{ title?: unknown } | null>(reply, "oEmbed")?.title;
  return { says: "exists", title: typeof title === "string" ? shorten(title, MOST_TITLE_CHARS) : undefined };
}

/** YouTube answers 401 where embedding is off, and a bare "Forbidden" for a private video. It turns robots away with a page. */
function readYoutube(reply: ServiceReply): Omit<Answer, "name"> {
  const isPrivate = reply.status === 403 && !reply.body.includes("<".charCodeAt(0));
  return isPrivate ? { says: "private" } : readOembed(reply);
}

function handleEntry({ pathname }: URL): Entry | undefined {
  const handle = percentDecode(pathname.slice(1)).replace(/^(doi|hdl):/i, "");
  if (!/^\d[\w.]*\/./.test(handle)) return undefined;
  const path = `/api/handles/${handle.split("/").map(encodeURIComponent).join("/")}`;
  return {
    name: handle.startsWith("10.") ? "DOI" : "Handle",
    service: "handleUrl",
    path,
    always: false,
    read: readHandle,
  };
}

function youtubeAddress({ hostname, pathname, searchParams }: URL): string | undefined {
  const inPath = hostname === "youtu.be" ? /^\/([^/]+)/ : /^\/(?:embed|shorts|live|v)\/([^/]+)/;
  const id = /^\/watch\/?$/.test(pathname) ? searchParams.get("v") : inPath.exec(pathname)?.[1];
  const list = pathname === "/playlist" || id === "videoseries" ? searchParams.get("list") : undefined;
  if (list) return `https://www.youtube.com/playlist?list=${encodeURIComponent(list)}`;
  const video = id === "live_stream" ? undefined : /^[\w-]{11}/.exec(id ?? "")?.[0];
  return video && `https://www.youtube.com/watch?v=${video}`;
}

/** An unlisted video is found only with the key that follows its id. */
function vimeoAddress({ pathname, searchParams }: URL): string | undefined {
  const [, id, key = searchParams.get("h")] =
    /^(?:\/channels\/[^/]+|(?:\/[^/]+\/[^/]+)?\/videos?)?\/(\d+)(?:\/([\da-f]+))?\/?$/.exec(pathname) ?? [];
  return id && `https://vimeo.com/${id}${key ? `/${encodeURIComponent(key)}` : ""}`;
}

function videoEntry(name: string, service: ServiceName, endpoint: string, video?: string): Entry | undefined {
  if (!video) return undefined;
  const read = service === "youtubeUrl" ? readYoutube : readOembed;
  return { name, service, path: `${endpoint}url=${encodeURIComponent(video)}`, always: true, read };
}

/** The registry that knows of an address, unless it is switched off. */
export function registryEntry({ settings }: Caller, address: string): Entry | undefined {
  const [url, host] = [new URL(address), hostOf(address)];
  let entry: Entry | undefined;
  if (RESOLVERS.test(host) || address.startsWith(`${settings.services.handleUrl}/`)) entry = handleEntry(url);
  else if (YOUTUBE.test(host) || host === "youtu.be") {
    entry = videoEntry("YouTube", "youtubeUrl", "/oembed?format=json&", youtubeAddress(url));
  } else if (VIMEO.test(host)) entry = videoEntry("Vimeo", "vimeoUrl", "/api/oembed.json?", vimeoAddress(url));
  return entry && settings.services[entry.service] ? entry : undefined;
}

export async function askRegistry(web: Caller, entry: Entry, signal?: AbortSignal): Promise<Answer> {
  const { name, service, path } = entry;
  try {
    const reply = await web.call({
      url: serviceSetting(web, service) + path,
      limit: { name: service, perMinute: PER_MINUTE },
      trusted: true,
      maxBytes: 256 * 1024,
      timeoutMs: 10 * SECOND_MS,
      signal,
    });
    return { name, ...entry.read(reply) };
  } catch (error) {
    if (error instanceof ServiceError) return { name, says: "unsure" };
    throw error;
  }
}
