// A server that a test starts visits whatever is due, so on a slow machine it gets as far as looking up a made-up link.
// What came of that would depend on the machine's network.
import dns from "node:dns/promises";
import { syncBuiltinESMExports } from "node:module";
import { beforeEach, vi } from "vitest";

beforeEach(() => {
  vi.spyOn(dns, "lookup")
    .mockClear()
    .mockImplementation(async (name) => {
      throw Object.assign(new Error(`Tests do not look up ${name}.`), { code: "ENOTFOUND" });
    });
  syncBuiltinESMExports();
});
