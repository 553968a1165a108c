// Which sheets, columns and keys of two versions of a data file are the same ones. The judge and the comparisons share this.
import type { Table } from "../page.ts";

type Outline = Pick<Table, "name" | "columns">;

/** A name stays the same whatever its case and its separators. */
export const identityOf = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "");

/** Whether this is the name that a column gets where the header gives it none. */
export const isUnnamed = (column: string): boolean => /^Column \d+$/.test(column);

/** In JSON, a name and each of those that it stands within: `a.b` gives `a` and `a.b`. */
const pathsTo = (name: string): string[] => name.split(".").map((_, at, all) => all.slice(0, at + 1).join("."));

/** With `isNested`, a key is still there if its value has only turned from null into an object, or back. */
export function missingFrom(others: readonly string[], names: readonly string[], isNested = false): string[] {
  const present = new Set(others.map(identityOf));
  const outer = new Set(isNested ? [...present].flatMap(pathsTo) : present);
  const isThere = (name: string): boolean =>
    outer.has(name) || (isNested && pathsTo(name).some((path) => present.has(path)));
  return names.filter((name) => !isThere(identityOf(name)));
}

/** Every name in a JSON file, each with those that it stands within. */
export const pathsIn = (tables: readonly Outline[], keys: readonly string[] = []): string[] => [
  ...keys,
  ...tables.flatMap(({ name, columns }) => [name, ...(name ? [] : columns)]),
];

export type Paired<Old, New> = Readonly<{ pairs: (readonly [Old, New])[]; gone: Old[]; come: New[] }>;

/** Tables are paired by name. A sheet that has been renamed is known by its columns, or by being the only one. */
export function pairTables<Old extends Outline, New extends Outline>(
  before: readonly Old[],
  after: readonly New[],
): Paired<Old, New> {
  const paired: Paired<Old, New> = { pairs: [], gone: [...before], come: [...after] };
  const tests: ((old: Old, now: New) => boolean)[] = [
    (old, now) => old.name === now.name,
    (old, now) =>
      missingFrom(now.columns.slice(0, 100), old.columns.slice(0, 50)).length * 2 < Math.min(50, old.columns.length),
    () => before.length === 1 && after.length === 1,
  ];
  for (const isSame of tests) {
    for (const old of [...paired.gone]) {
      const at = paired.come.findIndex((now) => isSame(old, now));
      if (at < 0) continue;
      paired.gone.splice(paired.gone.indexOf(old), 1);
      paired.pairs.push([old, paired.come.splice(at, 1)[0] as New]);
    }
  }
  return paired;
}
