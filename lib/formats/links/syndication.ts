// Sitemaps, RSS, Atom and OPML.

import { childrenOf, readXml, textIn, type XmlElement } from "../../page/files/xml.ts";
import { parseUrl } from "../../page/url.ts";
import { readAddress, readReference } from "./address.ts";
import { dateIn, type Gatherer, MOST_LINKS, tooManyLinks } from "./gatherer.ts";

/** An index names further sitemaps. Whatever else has a `loc` is a link. */
export function readSitemap(xml: string, found: Gatherer): void {
  function entry(element: XmlElement, [root]: readonly XmlElement[]): void {
    const address = readReference(textIn(element, "loc") ?? "", found.baseUrl);
    if (root?.name === "sitemapindex" && address.url) {
      if (found.more.push(address.url) > MOST_LINKS) throw tooManyLinks();
      return;
    }
    const title = textIn(childrenOf(element, "news")[0], "title");
    found.add(`entry ${found.entries.length + found.more.length + 1}`, address, { title });
  }
  readXml(xml, { url: entry, sitemap: entry });
}

/** A feed's titles and summaries may be escaped HTML. */
const withoutTags = (html: string | undefined): string | undefined =>
  html?.slice(0, 20_000).replace(/<\/?[a-z][^<>]*>/gi, " ");

function pageOf(element: XmlElement | undefined): XmlElement | undefined {
  const links = childrenOf(element, "link");
  const alternates = links.filter(({ attributes: { href, rel = "alternate" } }) => href && rel === "alternate");
  return (
    links.find(({ text }) => text.trim()) ??
    alternates.find(({ attributes }) => /html/.test(attributes.type ?? "html")) ??
    alternates[0]
  );
}

/** An item without a link may be known by its address, or be a recording with no page. */
function standInFor(item: XmlElement): string | undefined {
  const names = [...childrenOf(item, "guid"), ...childrenOf(item, "id")]
    .filter(({ attributes }) => attributes.ispermalink !== "false")
    .map(({ text }) => text.trim());
  const files = item.children.filter(({ name }) => /^(enclosure|link|content)$/.test(name));
  const candidates = [
    ...names,
    item.attributes["rdf:about"],
    ...files.map(({ attributes: a }) => a.url ?? a.href ?? a.src),
  ];
  return candidates.find((candidate) => /^https?:/i.test(candidate ?? ""));
}

export function readFeed(xml: string, found: Gatherer): void {
  let count = 0;
  function item(element: XmlElement, ancestors: readonly XmlElement[]): void {
    const link = pageOf(element);
    const cited = link?.text.trim() || link?.attributes.href || standInFor(element);
    const baseUrl = [...ancestors, element, link].reduce(
      (base, each) => (each?.attributes["xml:base"] && parseUrl(each.attributes["xml:base"], base)?.href) || base,
      found.baseUrl,
    );
    // In RSS 1.0 the channel stands beside its items, not around them.
    const channel = childrenOf(ancestors.at(-1), "channel")[0] ?? ancestors.at(-1);
    const categories = [...childrenOf(element, "category"), ...childrenOf(element, "subject")];
    found.addRecord(`item ${++count}`, cited ? [readReference(cited, baseUrl)] : [], {
      title: withoutTags(textIn(element, "title")),
      tags: categories.map(({ attributes, text }) => attributes.label ?? attributes.term ?? text),
      citedBy: { title: channel?.children.slice(0, 50).find(({ name }) => name === "title")?.text, url: found.baseUrl },
      citedAt: dateIn(textIn(element, "pubdate", "published", "date", "issued", "updated")),
    });
  }
  readXml(xml, { item, entry: item });
}

/** Exporters often leave quotes and angle brackets in a description unescaped. A value ends where one of OPML's own attributes begins. */
const LOOSE_ATTRIBUTE =
  /(\s(?:text|title|description)=")([^\r\n]{0,4000}?)(?="(?:\s+(?:text|title|description|type|\w{0,4}url|category|created|language|version)="|\s*\/>|\s*>\s*(?:<\/?outline|$)))/gim;

export function readOpml(xml: string, found: Gatherer): void {
  const mended = xml.replace(
    LOOSE_ATTRIBUTE,
    (_, name, value) => name + (value.includes("<") || !value.includes('="') ? value.replaceAll('"', "&quot;") : value),
  );
  const labelOf = ({ attributes }: XmlElement): string => attributes.title || attributes.text || "";
  readXml(mended, {
    outline(outline, ancestors) {
      const { xmlurl, url, htmlurl, description, category = "", created } = outline.attributes;
      const cited = xmlurl || url || htmlurl;
      if (!cited) return;
      found.add(`outline ${found.entries.length + 1}`, readAddress(cited.replace(/^feed:(?=https?:|\/\/)/i, "")), {
        title: labelOf(outline),
        notes: withoutTags(description),
        tags: [...ancestors.map(labelOf), ...category.split(/[,/]/, 50)].filter(Boolean),
        citedAt: dateIn(created),
      });
    },
  });
}
