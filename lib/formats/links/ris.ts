import { readAddress } from "./address.ts";
import { dateIn, type Gatherer, linesOf } from "./gatherer.ts";
import { unbrokenField } from "./line-breaks.ts";
import { addressesIn } from "./prose.ts";

const TAGGED_LINE = /^ ?([A-Z][A-Z\d])[ \t]{1,3}-(?:[ \t](.*))?$/s;
const WANTED_TAG = /^(UR|DO|L[124K]|TI|T1|CT|BT|KW|ID|AN|Y2)$/;

export function readRis(text: string, found: Gatherer): void {
  let record: Map<string, string[]> | undefined;
  let [tag, count] = ["", 0];
  for (const [line] of linesOf(text)) {
    const tagged = TAGGED_LINE.exec(line);
    // A line without a tag goes on with the one above: EndNote lists addresses and keywords so.
    tag = tagged?.[1] ?? tag;
    if (tagged && (tag === "TY" || tag === "ER")) {
      if (record) addReference(`reference ${++count}`, record, found);
      record = tag === "TY" ? new Map() : undefined;
    } else if (record && WANTED_TAG.test(tag)) {
      const values = record.get(tag) ?? [];
      const value = (tagged ? (tagged[2] ?? "") : line).trim();
      if (value) values.push(value);
      record.set(tag, values);
    }
  }
  if (record) addReference(`reference ${++count}`, record, found);
}

function addReference(where: string, record: ReadonlyMap<string, string[]>, found: Gatherer): void {
  const first = (...tags: string[]): string[] =>
    tags.map((tag) => record.get(tag)).find((values) => values?.length) ?? [];
  const links = unbrokenField(first("UR").join("\n"))
    .split("\n")
    .filter(Boolean)
    .flatMap((value) => (/\s|;https?:/i.test(value) && /\/\//.test(value) ? [...addressesIn(value)] : value));
  // These mostly hold local files and link resolvers, so they count only where there is nothing better.
  const others = ["L2", "L1", "LK"].flatMap((tag) => first(tag)).filter((value) => /^https?:/i.test(value));
  const title = first("TI", "T1", "CT", "BT").join(" ");
  found.addRecord(where, [...(links.length > 0 ? links : others), ...first("DO")].map(readAddress), {
    title,
    tags: first("KW"),
    citedBy: { recordId: first("ID", "AN")[0], title },
    citedAt: dateIn(first("Y2")[0]),
  });
}
