import { hash } from "node:crypto";
import { steadyAddress } from "./link-noise.ts";
import type { Content } from "./page.ts";
import { maskVolatile, steadyTextOf } from "./volatile.ts";

export const hashOf = (data: string | Uint8Array): string => hash("sha256", data).slice(0, 32);

const SPACE = 0x20;

/** Spaces come and go when markup is minified or restyled. `replaceAll` builds a string at each one, which is slow. */
function unspaced(text: string): string {
  const bytes = Buffer.from(text, "utf16le");
  const units = new Uint16Array(bytes.buffer, bytes.byteOffset, text.length);
  return bytes.toString("utf16le", 0, 2 * dropSpaces(units));
}

/** Closes up the array in place, and gives the length of what is left. */
function dropSpaces(units: Uint16Array): number {
  let kept = 0;
  for (let at = 0; at < units.length; at++) {
    const unit = units[at] ?? SPACE;
    units[kept] = unit;
    kept += Number(unit !== SPACE);
  }
  return kept;
}

export function fingerprintOf({ title, blocks, links, markup, focus }: Content): string {
  // No block holds a line end.
  const texts = unspaced(blocks.map(steadyTextOf).join("\n")).split("\n").filter(Boolean);
  const addresses = new Set(links.map((link) => steadyAddress(link.url)));
  for (const onward of [markup.refresh, markup.scriptRedirect]) if (onward) addresses.add(steadyAddress(onward.url));
  // A page without text is whatever it frames or loads. File names change with each build, but hosts don't.
  if (blocks.length === 0) for (const embed of markup.embeds) addresses.add(new URL(embed).host);
  const heading = focus === "applied" ? "" : unspaced(maskVolatile(title));
  return hashOf([heading, ...texts.sort(), ...[...addresses].sort()].join("\n"));
}
