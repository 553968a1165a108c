// Stores and backups that releases wrote. Every later version must open them whole; the fixtures never change.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { OPERATOR } from "../../lib/app/access.ts";
import { callAs } from "../../lib/app/registry.ts";
import { openHome } from "../../lib/cli/open.ts";
import { FORMAT } from "../../lib/ports/records.ts";
import { testCli } from "../support/cli.ts";
import { testHome } from "../support/home.ts";
import { testPorts } from "../support/ports.ts";

const FIXTURES = join(import.meta.dirname, "../fixtures");
const formats = readdirSync(FIXTURES).filter((name) => /^format-\d+$/.test(name));

const OPENINGS = {
  async store(folder, cli) {
    cpSync(join(folder, "store"), cli.dataDir, { recursive: true });
    const packed = join(cli.dataDir, "store.sqlite.gz");
    writeFileSync(packed.slice(0, -".gz".length), gunzipSync(readFileSync(packed)));
    rmSync(packed);
  },
  async backup(folder, cli) {
    expect((await cli.run("restore", join(folder, "linkdrift.backup"))).status).toBe(0);
  },
};

test("the present format has its fixtures", () => {
  expect(formats).toContain(`format-${FORMAT}`);
});

describe.each(formats)("%s", (format) => {
  test.each(Object.keys(OPENINGS))("its %s says all that it said, and goes on being used", async (kind) => {
    const cli = testCli();
    const folder = join(FIXTURES, format);
    const { madeAt, answers, nextDay } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
    await OPENINGS[kind](folder, cli);

    const { clock, log, mail } = testPorts({ startMs: Date.parse(madeAt) });
    const stored = await openHome(cli.environment, {}, log, "kept");
    try {
      const world = testHome({ ports: { ...stored, clock, mail } });
      const call = callAs({ home: world.home, actor: OPERATOR });
      for (const { name, input, output } of answers) expect(await call(name, input), name).toMatchObject(output);

      for (const { url, page } of nextDay) world.pages.set(url, page);
      const verdicts = Object.fromEntries((await world.pass(25, 25)).map(({ url, verdict }) => [url, verdict]));
      expect(verdicts).toEqual(Object.fromEntries(nextDay.map(({ url, verdict }) => [url, verdict])));
      expect(mail.sent).toEqual([]);
    } finally {
      await stored.close();
    }
  });
});
