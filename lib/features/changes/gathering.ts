// The edits that several pages have in common make one row, and what is left of each page's change makes another.
// A week can have hundreds of thousands of edits, nearly all on one page only, so no object is made for each.
import { hashOfPair } from "../../page/tokens.ts";
import type { Entry } from "./days.ts";
import type { Measure } from "./score.ts";

/** The part of one change that belongs to a group. */
export type Member = Readonly<{ entry: Entry; measures: readonly Measure[] }>;
export type Members = [Member, ...Member[]];

/** Gives each edit, in order, a small number that it shares with just those of the same key. */
function slotsOf(changes: readonly Member[]): Readonly<{ slots: Int32Array; size: number }> {
  const slots = new Int32Array(changes.reduce((count, { measures }) => count + measures.length, 0));
  const size = 2 ** Math.ceil(Math.log2(1.5 * slots.length + 1));
  // The keys are hashes already. A `Map` of them takes several times as long, because it boxes each one.
  const keys = new Float64Array(size).fill(-1);
  let at = 0;
  for (const { measures } of changes) {
    for (const { 0: key } of measures) {
      let slot = key & (size - 1);
      while (keys[slot] !== -1 && keys[slot] !== key) slot = (slot + 1) & (size - 1);
      keys[slot] = key;
      slots[at++] = slot;
    }
  }
  return { slots, size };
}

/** For each edit, in order, a number that names the set of changes that have it. It is 0 if only one page has it. */
function companiesOf(changes: readonly Member[]): Float64Array {
  const { slots, size } = slotsOf(changes);
  const [firsts, hashes, isShared] = [new Int32Array(size).fill(-1), new Uint32Array(size), new Uint8Array(size)];
  let at = 0;
  changes.forEach(({ entry, measures }, change) => {
    for (const end = at + measures.length; at < end; at++) {
      const slot = slots[at] as number;
      const first = firsts[slot] as number;
      if (first < 0) firsts[slot] = change;
      else {
        hashes[slot] = hashOfPair(hashes[slot] as number, change);
        if (changes[first]?.entry.resourceId !== entry.resourceId) isShared[slot] = 1;
      }
    }
  });
  const companies = new Float64Array(slots.length);
  for (at = 0; at < slots.length; at++) {
    const slot = slots[at] as number;
    if (isShared[slot]) companies[at] = ((firsts[slot] as number) + 1) * 2 ** 32 + (hashes[slot] as number);
  }
  return companies;
}

type Growing = Readonly<{ entry: Entry; measures: Measure[] }>;

export function gather(changes: readonly Member[]): Members[] {
  const companies = companiesOf(changes);
  const groups: Members[] = [];
  const common = new Map<number, [Growing, ...Growing[]]>();
  let start = 0;
  for (const change of changes) {
    const { entry, measures } = change;
    let shared = 0;
    for (let at = 0; at < measures.length; at++) {
      const company = companies[start + at];
      if (!company) continue;
      shared++;
      const [members, measure] = [common.get(company), measures[at] as Measure];
      const last = members?.at(-1);
      if (last?.entry === entry) last.measures.push(measure);
      else if (members) members.push({ entry, measures: [measure] });
      else common.set(company, [{ entry, measures: [measure] }]);
    }
    if (shared === 0) groups.push([change]);
    else if (shared < measures.length)
      groups.push([{ entry, measures: measures.filter((_, at) => !companies[start + at]) }]);
    start += measures.length;
  }
  for (const members of common.values()) groups.push(members);
  return groups;
}
