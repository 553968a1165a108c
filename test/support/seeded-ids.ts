// Ids decide the shard of a row and the order of rows with the same time. Each test gets ids of its own, and the same
// ones at every run, so that a failure can be repeated.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { relative } from "node:path";
import { beforeEach, expect, vi } from "vitest";
import { seededBytes } from "./seeded-bytes.mjs";

function seedRandomBytes(name: string) {
  vi.spyOn(crypto, "randomBytes").mockClear().mockImplementation(seededBytes(name));
  syncBuiltinESMExports();
}

// This serves for what a file makes before its first test.
seedRandomBytes(relative(".", expect.getState().testPath));
beforeEach(({ task }) => seedRandomBytes(task.id));
