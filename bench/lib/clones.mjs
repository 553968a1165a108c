// Reads pages from git clones of public repositories.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

function git(clone, args, input) {
  if (!existsSync(clone)) throw new Error(`There is no clone at ${clone}.`);
  return execFileSync("git", ["-C", clone, ...args], { input, maxBuffer: 2 ** 30 });
}

/** The contents of each object that is named, as by `commit:path`. */
export function readObjects(clone, names) {
  const output = git(clone, ["cat-file", "--batch"], `${names.join("\n")}\n`);
  let end = 0;
  return names.map((name) => {
    const start = output.indexOf("\n", end) + 1;
    const size = / blob (\d+)\n$/.exec(output.toString("utf8", end, start))?.[1];
    if (!size) throw new Error(`The clone at ${clone} has no ${name}.`);
    end = start + Number(size) + 1;
    return output.subarray(start, end - 1);
  });
}

/**
 * Each change to a file up to `commit`, oldest first, as `{ commit, timeMs, blob }`. A deletion has no blob.
 * Only first parents are followed, since a branch is not published until it is merged.
 */
export function changesOf(clone, commit, path) {
  const flags = ["--first-parent", "-m", "--reverse", "--raw", "--no-renames", "--no-abbrev", "--format=%H %ct"];
  const log = String(git(clone, ["log", ...flags, commit, "--", `:(literal)${path}`]));
  let latestMs = 0;
  return [...log.matchAll(/^(\w+) (\d+)\n\n:\d+ \d+ \w+ (\w+) (\w)/gm)].map(([, id, seconds, blob, status]) => {
    latestMs = Math.max(latestMs, seconds * 1000);
    return { commit: id, timeMs: latestMs, blob: status === "D" ? undefined : blob };
  });
}

/** How many pages a commit added, or nothing if it is the first commit. */
export function pagesAddedBy(clone, commit) {
  const parent = String(git(clone, ["log", "-1", "--format=%P", commit])).split(/\s/)[0];
  if (!parent) return undefined;
  const added = git(clone, ["diff-tree", "-r", "--name-only", "--diff-filter=A", parent, commit, "--", "*.html"]);
  return String(added).split("\n").length - 1;
}
