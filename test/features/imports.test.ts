// The check that keeps the features apart, run on small made-up projects. `npm run test:features` builds the real one.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { coveringRemovals, needsOf, readSources, withDependents } from "../../scripts/lib/sources.mjs";

const CHECK = join(import.meta.dirname, "../../scripts/check-imports.mjs");

const listOf = (names) => `const FEATURES: readonly Feature[] = [${names}];`;
const needing = (needs) => `needs: [${needs}],\ncommands: () => import("./commands/index.ts"),`;

const SOUND = {
  "cdk/app.ts": "",
  "functions/api.ts": "",
  "lib/cli/main.ts": 'import "commander";',
  "lib/features/list.ts": listOf("base, extra"),
  "lib/features/base/feature.ts": needing(""),
  "lib/features/base/operations/index.ts": "export const getBase = onCollection({",
  "lib/features/extra/feature.ts": needing('"base"'),
  "lib/features/extra/logic.ts": 'import { a } from "../base/index.ts";\nimport "zod";',
  "lib/features/extra/commands/index.ts":
    'import type { A } from "../logic.ts";\nawait import("../logic.ts");\nsession.call("getBase");',
};

function check(changes) {
  const root = mkdtempSync(join(tmpdir(), "linkdrift-imports-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries<string>({ ...SOUND, ...changes })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return spawnSync(process.execPath, [CHECK], { cwd: root, encoding: "utf8" });
}

test("a feature may import and call one that it needs", () => {
  expect(check({})).toMatchObject({ status: 0 });
});

test.each([
  ["lib/app/a.ts", 'import type { A } from "../features/base/index.ts";', "the core may not import a feature"],
  ["lib/pipeline/a.ts", 'await import("../research/opinion.ts");', "the core may not import a feature"],
  ["lib/store/a.ts", 'import { loadParts } from "../features/list.ts";', "only the frames read the list"],
  ["lib/store/a.ts", 'export * from "../pipeline/a.ts";', "store may not import pipeline"],
  ["lib/console/a.ts", 'c.var.call("getBase");', "getBase is an operation of base"],
  ["lib/features/base/a.ts", 'import "../extra/index.ts";', "base does not list extra among its needs"],
  ["lib/features/extra/a.ts", 'import {\n  a,\n} from "../base/inner.ts";', "only through an index.ts"],
  ["lib/features/base/a.ts", 'import "../../console/env.ts";', "pipeline may not import console"],
  ["lib/features/base/operations/a.ts", 'import "../../../app/registry.ts";', "only types from the registry"],
  ["lib/features/base/feature.ts", needing('"extra"'), "base and extra need each other"],
  ["lib/features/list.ts", listOf("extra"), "extra needs base, which is not in the list"],
  ["lib/features/extra/commands/index.ts", 'import "../logic.ts";', "loads this file, and with it zod"],
])("%s is refused with %j", (path, text, fault) => {
  expect(check({ [path]: text })).toMatchObject({ status: 1, stdout: expect.stringContaining(fault) });
});

test("the builds without features try each feature without every one that it does not need", () => {
  const needs = needsOf(readSources());
  const removals = coveringRemovals(needs);
  expect(removals.length).toBeLessThan(needs.size);
  for (const gone of needs.keys()) {
    const alwaysGoneToo = [...needs.keys()].filter((name) => removals.every((one) => !one.has(gone) || one.has(name)));
    expect(new Set(alwaysGoneToo), gone).toEqual(withDependents(gone, needs));
  }
});
