import { join } from "node:path";
import v8 from "node:v8";
import { expect, test, vi } from "vitest";
import { testCli } from "../support/cli.ts";

/** test/support/untuned.ts catches them. */
async function flagsSetBy(cli, ...args) {
  const setFlags = vi.mocked(v8.setFlagsFromString).mockClear();
  expect((await cli.text(...args)).status).toBe(0);
  return setFlags.mock.calls.flat();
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
