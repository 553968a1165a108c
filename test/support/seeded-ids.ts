// Ids decide the shard of a row and the order of rows with the same time. Each unit test gets ids of its own, and the
// same ones at every run, so that a failure can be repeated. ID_SEED=anything gives every test other ids.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { relative } from "node:path";
import { beforeEach, expect, vi } from "vitest";

function seedRandomBytes(name: string) {
  let draws = 0;
  vi.spyOn(crypto, "randomBytes")
    .mockClear()
    .mockImplementation((outputLength, done) => {
      const seed = `${process.env.ID_SEED ?? ""} ${name} ${draws++}`;
      const bytes = crypto.createHash("shake256", { outputLength }).update(seed).digest();
      return done ? process.nextTick(done, null, bytes) : bytes;
    });
  syncBuiltinESMExports();
}

// This serves for what a file makes before its first test.
seedRandomBytes(relative(".", expect.getState().testPath));
beforeEach(({ task }) => seedRandomBytes(task.id));
