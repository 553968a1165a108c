// JSON and JSON lines of any shape: browsers' bookmarks, CSL, JSON Feed, our own reports, or a plain array.
// Keys mean what the same words do as the headings of a table.
import { RefusalError } from "../../ports/errors.ts";
import { type Address, readAddress } from "./address.ts";
import { type Role, roleOf } from "./columns.ts";
import { detailsBy } from "./details.ts";
import { type Gatherer, linesOf } from "./gatherer.ts";
import { namesSeeds } from "./library-reports.ts";
import { readRows } from "./table.ts";

const MOST_DEPTH = 200;

type Place = Readonly<{ path: string; value: unknown }>;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isWebAddress = (text: unknown): text is string =>
  typeof text === "string" && /^\s*https?:\/\/\S+\s*$/i.test(text);
const textsOf = (value: unknown): string[] =>
  [value].flat().flatMap((each) => (typeof each === "string" || typeof each === "number" ? String(each) || [] : []));

/** People who edit JSON leave lines of comment in it, and a comma after the last item. */
function parse(written: string): unknown {
  const text = written.replace(/^[ \t]*(?:\/\/|#).*|("(?:[^"\\\n]|\\.){0,9999}")|,(?=\s*[\]}])/gm, "$1");
  try {
    return JSON.parse(text);
  } catch (cause) {
    try {
      return Array.from(linesOf(text.trim()), ([line]) => JSON.parse(line));
    } catch {
      const fault = (cause as Error).message.slice(0, 200);
      throw new RefusalError("invalid", `This JSON is damaged or cut off (${fault}). Mend it, or export it again.`);
    }
  }
}

/** Every object and array, outermost first. What stands under a key such as `icon` or `license` is passed over. */
function* placesIn(value: unknown, path = "", depth = 0): Generator<Place> {
  if (!isObject(value)) return;
  if (depth === MOST_DEPTH) {
    throw new RefusalError("too-large", `The JSON nests over ${MOST_DEPTH} deep. Save its links as a plain list.`);
  }
  yield { path, value };
  for (const [key, inner] of Object.entries(value)) {
    if (!isObject(inner) || (!Array.isArray(value) && !mayHoldLinks(key))) continue;
    const step = Array.isArray(value) ? `item ${Number(key) + 1}` : key.slice(0, 40);
    yield* placesIn(inner, `${path && `${path}, `}${step}`.slice(-200), depth + 1);
  }
}

const mayHoldLinks = (key: string): boolean =>
  !/^(authors?|owner|user|@context|\$schema)$/i.test(key) && !/^(ignored|notes|citerUrl)$/.test(roleOf(key) ?? "");

/** Archive-It's API gives each of a seed's Dublin Core fields as a list of objects. */
function flatSeed({ metadata, canonical_url: _, ...seed }: Record<string, unknown>): Record<string, unknown> {
  const valuesOf = (name: string): unknown[] =>
    [isObject(metadata) && metadata[name]].flat().flatMap((each) => (isObject(each) ? [each.value] : []));
  const described = { title: valuesOf("Title"), description: valuesOf("Description"), subjects: valuesOf("Subject") };
  return { ...described, ...seed, active: String(seed.active), deleted: String(seed.deleted) };
}

function addRecord({ path, value }: Place, found: Gatherer): void {
  if (!isObject(value) || Array.isArray(value)) return;
  const isSeed = namesSeeds(Object.keys(value));
  const fields = Object.entries(isSeed ? flatSeed(value) : value).map(([key, each]) => ({
    role: roleOf(key),
    texts: textsOf(each),
  }));
  const all = (role: Role): string[] => fields.flatMap((field) => (field.role === role ? field.texts : []));
  const addresses = all("link").map(readAddress);
  const valid = addresses.filter(({ url }) => url);
  if (addresses.length > 0)
    found.addRecord(path || "the top", valid.length > 0 ? valid : addresses.slice(0, 1), detailsBy(all, isSeed));
}

/** Where no key names a link: a value or key that is an address, with the other of the two as its title. */
function addLoose({ path, value }: Place, found: Gatherer): void {
  for (const [index, [key, inner]] of Object.entries(value as object).entries()) {
    const isArray = Array.isArray(value);
    const add = (address: Address, title?: string): void =>
      found.add(`${path && `${path}, `}item ${index + 1}`, address, { title });
    if (isWebAddress(key)) add(readAddress(key), typeof inner === "string" ? inner : undefined);
    else if (isArray && typeof inner === "string" && (path === "" || isWebAddress(inner))) add(readAddress(inner));
    else if (isWebAddress(inner) && mayHoldLinks(key)) add(readAddress(inner), key);
  }
}

export function readJson(text: string, found: Gatherer): void {
  const json = parse(text);
  if (Array.isArray(json) && json.every((row) => Array.isArray(row) && !row.some(isObject))) {
    const cellsOf = (row: unknown[]): string[] => row.map((cell) => String(cell ?? "").trim());
    readRows(
      json.map((row, at) => ({ number: at + 1, cells: cellsOf(row) })),
      found,
    );
    return;
  }
  for (const place of placesIn(json)) addRecord(place, found);
  // A page of Archive-It's API names the next.
  if (isObject(json) && Array.isArray(json.results) && isWebAddress(json.next)) found.more.push(json.next);
  if (!found.entries.some(({ url }) => url)) for (const place of placesIn(json)) addLoose(place, found);
}
