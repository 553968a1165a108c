// Any archive or aggregator that speaks Memento (RFC 7089).
import { z } from "zod";
import { hostOf, normalizeUrl } from "../../../page/address.ts";
import { ServiceError, type ServiceReply } from "../../../web/contract.ts";
import { jsonOf } from "../../../web/service.ts";
import { type Access, type Archive, limitFor, type Memento, oneADay, type Period, wholeText } from "./archive.ts";
import { replayRaw } from "./replay.ts";

const TIMEMAP_LIMITS = { pages: 10, pageBytes: 32 * 1024 * 1024 } as const;

type TimeMap = Readonly<{ mementos: Memento[]; morePages: string[] }>;
type WebLink = { target: string; rel?: string; datetime?: string; type?: string };

// Addresses and quoted values both hold commas and semicolons, so the text cannot simply be split.
const LINK_PART = /<([^<>]*)>|;\s{0,64}(\w{1,32})\s{0,64}=\s{0,64}(?:"([^"<>]*)"|([^\s;,<]*))/g;

function readLinks(text: string): WebLink[] {
  const links: WebLink[] = [];
  for (const [, target, parameter = "", quoted, bare] of text.matchAll(LINK_PART)) {
    const [link, name] = [links.at(-1), parameter.toLowerCase()];
    if (target !== undefined) links.push({ target });
    else if (link && (name === "rel" || name === "datetime" || name === "type")) link[name] = quoted ?? bare;
  }
  return links;
}

function mementoOf(url: string, base: string, uri: string, datetime = ""): Memento[] {
  const [viewUrl, timeMs] = [normalizeUrl(uri, base), Date.parse(datetime)];
  return viewUrl && !Number.isNaN(timeMs) ? [{ timeMs, url, viewUrl }] : [];
}

/** Reads `application/link-format`. `base` is the TimeMap's own address. */
export function readTimeMap(text: string, url: string, base: string): TimeMap {
  const links = readLinks(text);
  const having = (relation: string): WebLink[] =>
    links.filter((link) => link.rel?.toLowerCase().split(/\s+/).includes(relation));
  // One that is whole may still name itself, under another spelling of the page's address.
  const isWhole = having("first").length > 0 && having("last").length > 0;
  return {
    mementos: having("memento").flatMap((link) => mementoOf(url, base, link.target, link.datetime)),
    // A long TimeMap names its other pages this way. An aggregator also names its other formats, which add nothing.
    morePages: (isWhole ? [] : having("timemap"))
      .filter(({ type = "application/link-format" }) => type === "application/link-format")
      .flatMap((link) => normalizeUrl(link.target, base) ?? []),
  };
}

const MEMGATOR = z.object({
  mementos: z.object({ list: z.array(z.object({ datetime: z.string(), uri: z.string() })) }),
});

function readReply(service: string, reply: ServiceReply, url: string): TimeMap {
  if (reply.status === 404) return { mementos: [], morePages: [] };
  const text = wholeText(reply, service);
  if (text.startsWith("{")) {
    const { list } = jsonOf(reply, service, MEMGATOR).mementos;
    return { mementos: list.flatMap((one) => mementoOf(url, reply.finalUrl, one.uri, one.datetime)), morePages: [] };
  }
  if (text !== "" && !/^<[^<>]*>\s*;/.test(text))
    throw new ServiceError(`${service} sent something that is not a TimeMap. Check its address.`);
  return readTimeMap(text, url, reply.finalUrl);
}

/** `prefix` is what goes before a page's address to make its TimeMap's. */
export function timeMapArchive(access: Access, prefix: string): Archive {
  const { web, ...manner } = access;
  const [name, origin] = [hostOf(prefix), new URL(prefix).origin];

  async function list(url: string, period: Period = {}): Promise<Memento[]> {
    const pages = new Set([new URL(prefix.endsWith("=") ? prefix + url : `${prefix}/${url}`).href]);
    const found: Memento[][] = [];
    for (const page of pages) {
      const limit = limitFor(web, page, "index");
      const reply = await web.call({ ...manner, url: page, limit, maxBytes: TIMEMAP_LIMITS.pageBytes });
      const { mementos, morePages } = readReply(`The TimeMap service of ${name}`, reply, url);
      found.push(mementos);
      for (const more of morePages)
        if (pages.size < TIMEMAP_LIMITS.pages && new URL(more).origin === origin) pages.add(more);
    }
    return oneADay(found.flat(), period);
  }

  return { name, list, replay: (memento) => replayRaw(access, prefix, memento) };
}
