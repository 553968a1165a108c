// Reads the product's source files: what each imports, and which feature it belongs to.
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";

export const LIST = "lib/features/list.ts";

/** The text of every source file under the working folder, by its path. */
export function readSources() {
  const files = ["lib", "functions", "cdk"]
    .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => posix.join(root, ...name.split(sep))))
    .filter((file) => /\.tsx?$/.test(file));
  return new Map(files.map((file) => [file, readFileSync(file, "utf8")]));
}

/** The research has a folder apart, and is otherwise a feature like the others. */
export function featureOf(file) {
  const [folder, name] = file.match(/^lib\/(?:features\/|(?=research\/))(\w+)\//) ?? [];
  return folder && { folder, name };
}

const IMPORT = /^(?:import|export) (type )?(?:[^";=]*? from )?"([^"\s]+)"|\bimport\(\s*"([^"\s]+)"/gm;

/** `target` is the path of a file of the project. `when` says when that is loaded. */
export const importsOf = (file, text) =>
  [...text.matchAll(IMPORT)].map(([, onlyTypes, atOnce, later]) => {
    const specifier = atOnce ?? later;
    const target = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : undefined;
    return { specifier, target, when: onlyTypes ? "never" : later ? "later" : "at once" };
  });

/** These source files, and all that are loaded at once with them. */
export function loadedWith(files, sources) {
  const loaded = new Set(files);
  for (const file of loaded) {
    for (const { target, when } of importsOf(file, sources.get(file) ?? ""))
      if (when === "at once" && sources.has(target)) loaded.add(target);
  }
  return loaded;
}

/** For each feature's name, the names of those that its declaration says it needs. */
export function needsOf(sources) {
  const declarations = [...sources].filter(([file]) => file === `${featureOf(file)?.folder}feature.ts`);
  return new Map(
    declarations.map(([file, text]) => [
      featureOf(file).name,
      text.match(/needs: (\[[^\]]*\])/)[1].match(/\w+/g) ?? [],
    ]),
  );
}

/** A feature, and all that need it, directly or through another. */
export function withDependents(name, needs) {
  const found = new Set([name]);
  for (const each of found) for (const [other, needed] of needs) if (needed.includes(each)) found.add(other);
  return found;
}

/**
 * A few sets of features to take out, such that the core and every feature are each built at least once without any
 * other feature that they do not need. Code that fails for lack of a feature fails too when more are lacking.
 */
export function coveringRemovals(needs) {
  const names = [...needs.keys()];
  let untried = names.flatMap((gone) =>
    ["the core", ...names].filter((kept) => !withDependents(gone, needs).has(kept)).map((kept) => ({ kept, gone })),
  );
  const leftAfter = (removal) => untried.filter(({ kept, gone }) => removal.has(kept) || !removal.has(gone));
  const removals = [];
  while (untried.length > 0) {
    let removal = new Set();
    for (const name of names) {
      const larger = new Set([...removal, ...withDependents(name, needs)]);
      if (leftAfter(larger).length < leftAfter(removal).length) removal = larger;
    }
    removals.push(removal);
    untried = leftAfter(removal);
  }
  return removals;
}

/** The names in the list of features, in its order. */
export const listedIn = (sources) =>
  sources
    .get(LIST)
    .match(/FEATURES\b.*= \[([^\]]*)\]/)[1]
    .match(/\w+/g) ?? [];

/** The module that holds one part, such as "screens", in each listed feature that has it. */
export const filesOfPart = (part, sources) =>
  listedIn(sources).flatMap((name) => {
    const folder = name === "research" ? "lib/research" : `lib/features/${name}`;
    const [, path] = sources.get(`${folder}/feature.ts`).match(`${part}: \\(\\) => import\\("(.+)"\\)`) ?? [];
    return path ? posix.join(folder, path) : [];
  });
