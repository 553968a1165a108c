// The pages that the topic's background is made from, and those that it is measured on. No page is in both.
import { termsOf } from "../../dist/lib/features/topics/classifier/terms.js";
import { domainOf, hostOf } from "../../dist/lib/page/address.js";
import { readPage } from "../../dist/lib/page/read.js";
import { histories, labelledPages } from "./data.mjs";

const read = (body, url = "https://example.org/", charset = "utf-8") =>
  readPage(body, { url, contentType: `text/html; charset=${charset}` });

/** The healthy pages of `pages.br`, and the first day of each history. */
export async function backgroundPages(dataDir) {
  const pages = [];
  for (const { label, body, charset } of labelledPages(dataDir, "pages.br")) {
    if (label === "ok") pages.push(termsOf(await read(body, undefined, charset)));
  }
  for (const { bodies, versionOfDay } of histories(dataDir)) pages.push(termsOf(await read(bodies[versionOfDay[0]])));
  return pages;
}

/** The pages of `topic.br`. Every label but `other` is a topic. */
export async function topicPages(dataDir) {
  const pages = [];
  for (const { label, url, body } of labelledPages(dataDir, "topic.br")) {
    const terms = termsOf(await readPage(body, { url, contentType: "text/html" }));
    pages.push({ positive: label !== "other", site: domainOf(hostOf(url)), terms });
  }
  return pages;
}
