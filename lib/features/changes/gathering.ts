// The edits that several pages have in common make one row, and what is left of each page's change makes another.
// A week can have hundreds of thousands of edits, nearly all on one page only, so no object is made for each.
import { hashOfPair } from "../../page/tokens.ts";
import type { Entry } from "./days.ts";

/** Some edits, and the changes that have all of them. */
export type Gathered = Readonly<{ keys: readonly number[]; entries: [Entry, ...Entry[]] }>;

type Keys = readonly number[];

/** Edits are numbered in order. For each, this gives the number of the first edit that has its key. */
function firstEditsOf(keysOfEntries: readonly Keys[]): Int32Array {
  const keys = new Float64Array(keysOfEntries.reduce((count, { length }) => count + length, 0));
  const firsts = new Int32Array(keys.length);
  // The keys are hashes already. A `Map` of them takes several times as long, because it boxes each one.
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * keys.length + 1))).fill(-1);
  const mask = slots.length - 1;
  let edit = 0;
  for (const own of keysOfEntries) {
    keys.set(own, edit);
    edit += own.length;
  }
  for (edit = 0; edit < keys.length; edit++) {
    const key = keys[edit] as number;
    let slot = key & mask;
    while (slots[slot] !== -1 && keys[slots[slot] as number] !== key) slot = (slot + 1) & mask;
    if (slots[slot] === -1) slots[slot] = edit;
    firsts[edit] = slots[slot] as number;
  }
  return firsts;
}

/** By a key's first edit, a number that names the set of changes that have the key. It is 0 if only one page has it. */
function companiesOf(entries: readonly Entry[], keysOfEntries: readonly Keys[], firsts: Int32Array): Float64Array {
  const [changes, hashes] = [new Int32Array(firsts.length), new Uint32Array(firsts.length)];
  const companies = new Float64Array(firsts.length);
  let edit = 0;
  keysOfEntries.forEach(({ length }, change) => {
    for (const end = edit + length; edit < end; edit++) {
      changes[edit] = change;
      const first = firsts[edit] as number;
      if (first === edit) continue;
      const firstChange = changes[first] as number;
      hashes[first] = hashOfPair(hashes[first] as number, change);
      if (companies[first] || entries[firstChange]?.resourceId !== entries[change]?.resourceId)
        companies[first] = (firstChange + 1) * 2 ** 32 + (hashes[first] as number);
    }
  });
  return companies;
}

/** `keysOfEntries` has, for each entry, the keys of those of its edits that are to be listed. */
export function gather(entries: readonly Entry[], keysOfEntries: readonly Keys[]): Gathered[] {
  const firsts = firstEditsOf(keysOfEntries);
  const companies = companiesOf(entries, keysOfEntries, firsts);
  const own: Gathered[] = [];
  const common = new Map<number, Gathered & Readonly<{ keys: number[] }>>();

  function join(company: number, entry: Entry, key: number): void {
    const group = common.get(company);
    if (!group) common.set(company, { keys: [key], entries: [entry] });
    else if (group.entries[0] === entry) group.keys.push(key);
    else if (group.entries.at(-1) !== entry) group.entries.push(entry);
  }

  let start = 0;
  entries.forEach((entry, change) => {
    const all = keysOfEntries[change] as Keys;
    let left: number[] | undefined;
    for (let at = 0; at < all.length; at++) {
      const company = companies[firsts[start + at] as number];
      if (company) {
        join(company, entry, all[at] as number);
        left ??= all.slice(0, at);
      } else left?.push(all[at] as number);
    }
    start += all.length;
    const keys = left ?? all;
    if (keys.length > 0) own.push({ keys, entries: [entry] });
  });
  return own.concat([...common.values()]);
}
