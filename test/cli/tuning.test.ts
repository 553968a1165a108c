import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import v8 from "node:v8";
import { expect, test, vi } from "vitest";
import { testCli } from "../support/cli.ts";

async function flagsSetBy(cli, ...args) {
  const setFlags = vi.spyOn(v8, "setFlagsFromString").mockImplementation(() => {});
  syncBuiltinESMExports();
  try {
    expect((await cli.text(...args)).status).toBe(0);
    return setFlags.mock.calls.flat();
  } finally {
    setFlags.mockRestore();
    syncBuiltinESMExports();
  }
}

test("a command that opens a store makes the heap grow in small steps, and help does not", async () => {
  const [cli, other] = [testCli(), testCli()];
  const file = join(cli.dir, "backup");
  const flag = "--heap-growing-percent=50";
  expect(await flagsSetBy(cli, "add", "guides", "https://a.example/")).toContain(flag);
  expect(await flagsSetBy(cli, "status", "guides")).toContain(flag);
  expect(await flagsSetBy(cli, "backup", file)).toContain(flag);
  expect(await flagsSetBy(other, "restore", file)).toContain(flag);
  expect(await flagsSetBy(cli, "--help")).toEqual([]);
});
