import dns from "node:dns/promises";
import { syncBuiltinESMExports } from "node:module";
import { beforeEach, expect, test, vi } from "vitest";
import { resolveBySystem } from "../../lib/web/wire/resolve.ts";

// Test files share their modules, so Node's own functions are replaced, and put back.
beforeEach(() => {
  const lookup = async (name) => (name === "listed.test" ? [{ address: "127.0.0.1" }] : new Promise(() => {}));
  const spies = [
    vi.spyOn(dns, "lookup").mockImplementation(lookup),
    vi.spyOn(dns.Resolver.prototype, "resolve4").mockResolvedValue(["127.0.0.2"]),
    vi.spyOn(dns.Resolver.prototype, "resolve6").mockRejectedValue(new Error("no data")),
  ];
  syncBuiltinESMExports();
  vi.useFakeTimers();
  return () => {
    vi.useRealTimers();
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  };
});

test.each([
  { name: "the system's answer counts first", host: "listed.test", address: "127.0.0.1" },
  { name: "a look-up that is kept waiting goes to the name server", host: "queued.test", address: "127.0.0.2" },
])("$name", async ({ host, address }) => {
  const answer = resolveBySystem(host);
  await vi.runAllTimersAsync();
  expect(await answer).toEqual([address]);
});
