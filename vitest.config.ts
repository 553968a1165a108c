import { defineConfig } from "vitest/config";
import { textModulesForVite } from "./scripts/lib/text-modules.mjs";
import { PATIENCE_MS } from "./test/support/wait.ts";

// The time limits only catch a hang. Speed is measured in bench/.
const patience = { testTimeout: 300_000, hookTimeout: 300_000, expect: { poll: { timeout: PATIENCE_MS } } };
const plugins = [textModulesForVite];
const setupFiles = ["test/support/seeded-ids.ts", "test/support/no-lookups.ts"];
const needsOtherPrograms = ["aws", "browser", "systems"];

export default defineConfig({
  test: {
    projects: [
      {
        plugins,
        test: {
          name: "unit",
          // Loading the product afresh for each file would take longer than the tests do.
          isolate: false,
          setupFiles: [...setupFiles, "test/support/untuned.ts"],
          include: ["test/**/*.test.{ts,tsx}"],
          exclude: needsOtherPrograms.map((name) => `test/${name}/**`),
          ...patience,
        },
      },
      ...needsOtherPrograms.map((name) => ({
        plugins,
        // The AWS tests aim the whole process at their own emulator, so each of their files needs a new one.
        test: { name, include: [`test/${name}/**/*.test.ts`], isolate: name === "aws", setupFiles, ...patience },
      })),
    ],
  },
});
