import { hash } from "node:crypto";
import { steadyAddress } from "./link-noise.ts";
import type { Content } from "./page.ts";
import { maskVolatile, steadyTextOf } from "./volatile.ts";

export const hashOf = (data: string | Uint8Array): string => hash("sha256", data).slice(0, 32);

/** Spaces come and go when markup is minified or restyled. */
const unspaced = (text: string): string => text.replaceAll(" ", "");

export function fingerprintOf({ title, blocks, links, markup, focus }: Content): string {
  const texts = blocks.map((block) => unspaced(steadyTextOf(block))).filter(Boolean);
  const addresses = new Set(links.map((link) => steadyAddress(link.url)));
  for (const onward of [markup.refresh, markup.scriptRedirect]) if (onward) addresses.add(steadyAddress(onward.url));
  // A page without text is whatever it frames or loads. File names change with each build, but hosts don't.
  if (blocks.length === 0) for (const embed of markup.embeds) addresses.add(new URL(embed).host);
  const heading = focus === "applied" ? "" : unspaced(maskVolatile(title));
  return hashOf([heading, ...texts.sort(), ...[...addresses].sort()].join("\n"));
}
