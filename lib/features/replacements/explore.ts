// A small best-first crawl for a lost page, from its old address, its site and whatever other leads it is given.

import { assess } from "../../judge/condition/assess.ts";
import type { Condition } from "../../judge/terms.ts";
import { normalizeUrl } from "../../page/address.ts";
import { isMasked } from "../../page/credentials.ts";
import type { Exchange } from "../../page/exchange.ts";
import type { Page } from "../../page/page.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";
import type { Visited, Web } from "../../web/contract.ts";
import { type Content, contentOf, sameSite } from "../archives/index.ts";
import { type Hints, isSection, type Lead, leadsAmong, namedBy, PROMISE, parentsOf, variantsOf } from "./leads.ts";
import type { Found } from "./rank.ts";
import { sitemapLinks } from "./sitemaps.ts";

/** The time limit keeps a search within one run of a job. */
const EXPLORE_LIMITS = { pages: 40, sites: 2, totalMs: 2.5 * MINUTE_MS, patienceMs: 20 * SECOND_MS } as const;

/** A match is believed only beside other pages of its site, which show how much of it is template. */
const LEAST_COMPARED = 5;

export type Exploring = Readonly<{
  web: Web;
  clock: Clock;
  hints: Hints;
  /** Once a page passes this, only likely leads are still followed. */
  isTheOne(content: Content): boolean;
  ignoreRobots?: boolean;
  signal?: AbortSignal;
}>;

/** `notes` are sentences about what could not be looked at. */
export type Explored = Readonly<{ found: Found[]; notes: string[] }>;

/** A page in one of these conditions is no candidate itself, but its links still lead to the site's own pages. */
const LINKS_WORTH_READING: readonly Condition[] = ["ok", "not-found", "soft-404", "directory-listing", "redirect-stub"];

class Exploration {
  readonly #context: Exploring;
  readonly #deadlineMs: number;
  readonly #waiting = new Map<string, Lead>();
  readonly #tried = new Set<string>();
  /** The origins that are explored as the page's site, and those that don't answer. */
  readonly #sites = new Set<string>();
  readonly #unreachable = new Set<string>();
  readonly #sitemapsWaiting: string[] = [];
  readonly #found = new Map<string, Found>();
  readonly #notes = new Set<string>();
  #foundTheOne = false;
  /** The fingerprint of the page that stands in for the lost one, such as its site's front page or a list. */
  #standIn?: string;

  constructor(context: Exploring) {
    this.#context = context;
    this.#deadlineMs = context.clock.nowMs() + EXPLORE_LIMITS.totalMs;
  }

  async run(leads: readonly Lead[]): Promise<Explored> {
    const { url } = this.#context.hints;
    this.#offer([...leads, ...variantsOf(url)]);
    this.#enterSite(url);
    await this.#follow({ url, source: "redirect", promise: PROMISE.named });
    for (let pages = 0; pages < EXPLORE_LIMITS.pages; pages++) {
      const lead = await this.#nextLead();
      if (!lead || (this.#foundTheOne && lead.promise < PROMISE.likely && this.#found.size >= LEAST_COMPARED)) break;
      await this.#follow(lead);
    }
    return { found: [...this.#found.values()], notes: [...this.#notes] };
  }

  #offer(leads: readonly Lead[]): void {
    for (const lead of leads.toSorted((a, b) => b.promise - a.promise).slice(0, 2 * EXPLORE_LIMITS.pages)) {
      if (isMasked(lead.url)) continue;
      const known = this.#waiting.get(lead.url);
      if (!this.#tried.has(lead.url) && lead.promise > (known?.promise ?? -1)) this.#waiting.set(lead.url, lead);
    }
  }

  /** A site that has moved as a whole has often kept its paths. */
  #enterSite(address: string): void {
    const [{ origin }, { pathname, search }] = [new URL(address), new URL(this.#context.hints.url)];
    if (this.#sites.has(origin) || this.#sites.size >= EXPLORE_LIMITS.sites) return;
    this.#sites.add(origin);
    this.#sitemapsWaiting.push(origin);
    const url = origin + pathname + search;
    this.#offer([{ url, source: "address", promise: PROMISE.searched }, ...parentsOf(url)]);
  }

  async #nextLead(): Promise<Lead | undefined> {
    const open = [...this.#waiting.values()].filter(({ url }) => !this.#unreachable.has(new URL(url).origin));
    const [best] = open.sort((a, b) => b.promise - a.promise);
    const origin = (best?.promise ?? 0) < PROMISE.sitemap ? this.#sitemapsWaiting.shift() : undefined;
    if (origin === undefined) return best;
    const { hints } = this.#context;
    const links = await sitemapLinks(origin, async (url) => {
      const visited = await this.#visit(url);
      return visited?.exchange.status === 200 ? visited.body : undefined;
    });
    this.#offer(leadsAmong(links, "sitemap", hints));
    return this.#nextLead();
  }

  async #visit(url: string): Promise<Visited | undefined> {
    const { web, clock, ignoreRobots, signal } = this.#context;
    const { origin, host } = new URL(url);
    if (this.#unreachable.has(origin)) return undefined;
    if (clock.nowMs() >= this.#deadlineMs) {
      this.#notes.add("Time ran out before every lead was followed.");
      return undefined;
    }
    const visited = await web.visit({
      url,
      ignoreRobots,
      signal,
      thorough: false,
      patienceMs: EXPLORE_LIMITS.patienceMs,
    });
    if (visited.outcome === "deferred") {
      this.#unreachable.add(origin);
      this.#notes.add(`${host} could not be visited just now, so its pages were left out.`);
      return undefined;
    }
    const { failure, redirects } = visited.exchange;
    if (failure?.kind === "private-address") this.#notes.add(failure.reason);
    if (failure && !redirects && !["robots", "unreadable"].includes(failure.kind)) this.#unreachable.add(origin);
    return visited;
  }

  async #follow(lead: Lead): Promise<void> {
    this.#waiting.delete(lead.url);
    this.#tried.add(lead.url);
    const { exchange, page } = (await this.#visit(lead.url)) ?? {};
    if (!exchange || !page) return;
    const lostUrl = this.#context.hints.url;
    const url = normalizeUrl(exchange.finalUrl) ?? lead.url;
    // The page is judged for what it is at its own address. That the lead redirected to it is no fault of the page.
    const { condition } = assess({ ...exchange, url, redirects: undefined }, page);
    this.#waiting.delete(url);
    this.#tried.add(url);
    if (lead.url === lostUrl && !this.#isMove(exchange, page)) this.#standIn = page.fingerprint;
    if (condition === "ok" && !this.#found.has(url)) this.#keep({ ...lead, url, content: contentOf(page) }, page);
    if (!LINKS_WORTH_READING.includes(condition)) return;
    if (lead.url === lostUrl) this.#offer(namedBy(page, url));
    if (lead.url === lostUrl || lead.source === "parent" || lead.source === "redirect") this.#enterSite(url);
    if (this.#isOnSite(url)) this.#readLinks(page, lead);
  }

  #isMove(exchange: Exchange, page: Page): boolean {
    const { condition } = assess(exchange, page, { title: this.#context.hints.titles.at(-1) });
    return exchange.finalUrl !== exchange.url && condition !== "soft-404" && condition !== "institution-page";
  }

  #keep(found: Found, { fingerprint }: Page): void {
    const { hints, isTheOne } = this.#context;
    if (found.url === hints.url) {
      if (isTheOne(found.content)) this.#notes.add("The old address still serves the page.");
      return;
    }
    if (fingerprint === this.#standIn && !isTheOne(found.content)) return;
    this.#found.set(found.url, found);
    this.#foundTheOne ||= isTheOne(found.content);
  }

  #isOnSite(url: string): boolean {
    return [...this.#sites].some((origin) => sameSite(origin, url));
  }

  #readLinks({ links }: Page, from: Lead): void {
    const { hints } = this.#context;
    // A notice at the old address has few links, and one of them is often to the new one.
    const bonus = from.url === hints.url ? 2 / links.length : 0;
    const leastFor = (url: string): number => (from.promise === PROMISE.parent && isSection(url) ? PROMISE.section : 0);
    const visible = links.filter(({ hidden }) => !hidden);
    const leads = leadsAmong(visible, "parent", hints)
      .map((lead) => ({ ...lead, promise: lead.promise + bonus + leastFor(lead.url) }))
      .filter(({ url, promise }) => promise >= 2 * PROMISE.likely || this.#isOnSite(url));
    this.#offer(leads);
  }
}

/** Every healthy page that was met on the way. */
export const explore = (context: Exploring, leads: readonly Lead[]): Promise<Explored> =>
  new Exploration(context).run(leads);
