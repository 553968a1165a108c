// Gathers what a page says about itself: title, language, metadata, and what it loads.
import { normalizeUrl, resolverFor } from "../address.ts";
import { MAX_LABEL_CHARS, MAX_URL_CHARS } from "../limits.ts";
import type { Markup } from "../page.ts";
import { squeeze } from "../text.ts";
import type { KnownAttributes } from "./attributes.ts";
import { Frames } from "./frames.ts";
import { scriptRedirectIn } from "./script-redirect.ts";

const MAX_TAG_NAMES = 200;
const MAX_NAME_CHARS = 60;
const MAX_METAS = 60;
/** Images are counted apart, so that a gallery cannot crowd out a script. */
const MAX_EMBEDS = { code: 40, image: 20 };
const SCRIPT_CHARS = { each: 1500, all: 6000 };
const JSON_LD_DATE = /"(date(?:Published|Modified|Created)|uploadDate)"\s{0,9}:\s{0,9}"([^"]{4,40})"/g;
/** The ids and element names under which frameworks draw an application. */
const MOUNT_POINTS = new Set(["root", "app", "app-root", "application", "react-root", "__next", "__nuxt", "___gatsby"]);
const RUNNABLE_TYPE = /^$|(?:java|ecma)script|^module$/i;
const REFRESH = /^\s*(\d*)[\d.]*[\s;,]*(?:url\s*[=:]?\s*(?=\S))?(.*)$/is;

export const labelOf = (text: string): string => squeeze(text.slice(0, MAX_LABEL_CHARS * 8)).slice(0, MAX_LABEL_CHARS);

export class Head {
  title: string | undefined;
  language: string | undefined;
  readonly #url: string;
  #base: string | undefined;
  #resolve: ReturnType<typeof resolverFor>;
  readonly #tags = new Map<string, number>();
  readonly #meta = new Map<string, string>();
  readonly #embeds = { code: new Set<string>(), image: new Set<string>() };
  #canonical: string | undefined;
  #refresh: Markup["refresh"];
  #scriptRedirect: Markup["scriptRedirect"];
  readonly #frames = new Frames();
  #password = false;
  #mountPoint = false;
  #script = "";

  constructor(url: string) {
    this.#url = url;
    this.#resolve = resolverFor(url);
  }

  resolve(address: string | undefined): string | undefined {
    if (!address || address.length > MAX_URL_CHARS) return undefined;
    return this.#resolve(address);
  }

  /** `inert` is for elements that a browser with scripts would not act on, such as those in `noscript`. */
  noteElement(name: string, attributes: KnownAttributes, inert: boolean): void {
    const count = this.#tags.get(name);
    if (count !== undefined) this.#tags.set(name, count + 1);
    else if (this.#tags.size < MAX_TAG_NAMES && name.length <= MAX_NAME_CHARS) this.#tags.set(name, 1);

    this.#mountPoint ||= MOUNT_POINTS.has(attributes.id ?? name);
    if (name === "meta") this.#noteMeta(attributes, inert);
    else if (name === "link") this.#noteLink(attributes);
    else if (name === "img") this.#noteEmbed("image", attributes.src);
    else if (name === "script" || name === "iframe" || name === "frame" || name === "embed") {
      this.#noteEmbed("code", attributes.src);
      if (name.endsWith("frame") && !inert) this.#frames.noteFrame(name, attributes, this.#elsewhere(attributes.src));
    } else if (name === "frameset") this.#frames.noteFrameset(attributes);
    else if (name === "body") this.#noteRedirect(attributes.onload ?? "");
    else if (name === "input") this.#password ||= attributes.type?.toLowerCase() === "password";
    else if (name === "base") this.#noteBase(attributes.href);
    else if (name === "html") this.#noteLanguage(attributes.lang ?? attributes["xml:lang"]);
  }

  noteScript(code: string, type = "", inert = false): void {
    if (!inert && RUNNABLE_TYPE.test(type)) this.#noteRedirect(code);
    if (type.includes("ld+json")) {
      for (const [, name = "", date = ""] of code.matchAll(JSON_LD_DATE)) this.#noteValue(name, date);
    } else if (this.#script.length < SCRIPT_CHARS.all) this.#script += ` ${code.slice(0, SCRIPT_CHARS.each)}`;
  }

  markup(littleText: boolean): Markup {
    const script = littleText ? squeeze(this.#script) : "";
    const frame = littleText && this.#frames.largest?.url;
    return {
      tags: Object.fromEntries(this.#tags),
      meta: Object.fromEntries(this.#meta),
      embeds: [...this.#embeds.code, ...this.#embeds.image],
      ...(this.#canonical && { canonical: this.#canonical }),
      ...(this.#refresh && { refresh: this.#refresh }),
      ...(this.#scriptRedirect && { scriptRedirect: this.#scriptRedirect }),
      ...(frame && { frame }),
      ...(this.#mountPoint && { mountPoint: true }),
      ...(this.#password && { password: true }),
      ...(script && { script }),
    };
  }

  #noteBase(address: string | undefined): void {
    if (this.#base) return;
    this.#base = this.resolve(address);
    if (this.#base) this.#resolve = resolverFor(this.#base);
  }

  #noteMeta(attributes: KnownAttributes, inert: boolean): void {
    const { content } = attributes;
    if (!content) return;
    const header = attributes["http-equiv"]?.trim().toLowerCase();
    if (header === "refresh" && !inert) this.#refresh ??= this.#refreshOf(content);
    else if (header === "content-language") this.#noteLanguage(content);
    else this.#noteValue(attributes.name ?? attributes.property ?? attributes.itemprop, content);
  }

  #refreshOf(content: string): Markup["refresh"] {
    const [, seconds, target = ""] = REFRESH.exec(content.slice(0, MAX_URL_CHARS)) ?? [];
    const url = this.#elsewhere(/^(["'])(.*?)(?:\1|$)/s.exec(target)?.[2] ?? target.trim());
    return url ? { url, afterSeconds: Math.min(Number(seconds), Number.MAX_SAFE_INTEGER) } : undefined;
  }

  #noteRedirect(code: string): void {
    const found = this.#scriptRedirect ? undefined : scriptRedirectIn(code);
    const url = this.#elsewhere(found?.address);
    if (found && url)
      this.#scriptRedirect = { url, afterSeconds: found.afterSeconds, ...(found.partial && { partial: true }) };
  }

  /** A page that reloads or frames itself leads nowhere. */
  #elsewhere(address: string | undefined): string | undefined {
    const url = this.resolve(address);
    return url && url !== normalizeUrl(this.#url) ? url : undefined;
  }

  #noteLink({ rel = "", href }: KnownAttributes): void {
    if (/\bcanonical\b/i.test(rel)) this.#canonical ??= this.resolve(href);
    else if (/\bstylesheet\b/i.test(rel)) this.#noteEmbed("code", href);
  }

  #noteEmbed(kind: keyof typeof MAX_EMBEDS, address: string | undefined): void {
    const url = this.#embeds[kind].size < MAX_EMBEDS[kind] && this.resolve(address);
    if (url) this.#embeds[kind].add(url);
  }

  #noteValue(name: string | undefined, value: string): void {
    const key = name?.slice(0, MAX_NAME_CHARS).toLowerCase();
    if (key && this.#meta.size < MAX_METAS && !this.#meta.has(key)) this.#meta.set(key, labelOf(value));
  }

  #noteLanguage(tag = ""): void {
    this.language ??= /^[a-z]{2,3}(?:[-_][a-z\d]{2,8}){0,2}\b/i.exec(tag.trim())?.[0].replaceAll("_", "-");
  }
}
