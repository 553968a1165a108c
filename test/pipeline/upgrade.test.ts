// A store whose links were learnt with version 4 of the judge's features. Its hosts are named for what had happened.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { OPERATOR } from "../../lib/app/access.ts";
import { callAs } from "../../lib/app/registry.ts";
import { openHome } from "../../lib/cli/open.ts";
import { runOnce } from "../../lib/pipeline/embedded/run.ts";
import { HOUR_MS } from "../../lib/ports/clock.ts";
import { loadLinkState } from "../../lib/store/link-state.ts";
import { incidents } from "../../lib/store/records/incident.ts";
import { testCli } from "../support/cli.ts";
import { testHome } from "../support/home.ts";
import { testPorts } from "../support/ports.ts";

const FIXTURE = join(import.meta.dirname, "../fixtures/features-4");

async function withOldStore(use) {
  const cli = testCli();
  const { madeAt, guide, pages } = JSON.parse(readFileSync(join(FIXTURE, "pages.json"), "utf8"));
  cpSync(join(FIXTURE, "store"), cli.dataDir, { recursive: true });
  const packed = join(cli.dataDir, "store.sqlite.gz");
  writeFileSync(packed.slice(0, -".gz".length), gunzipSync(readFileSync(packed)));
  rmSync(packed);
  const { clock, log, mail } = testPorts({ startMs: Date.parse(madeAt) });
  const stored = await openHome(cli.environment, {}, log, "kept");
  try {
    const world = testHome({ ports: { ...stored, clock, mail } });
    const call = callAs({ home: world.home, actor: OPERATOR });
    await use({ world, call, mail, guide, pages, table: stored.table });
  } finally {
    await stored.close();
  }
}

test("links are learnt again from their snapshots, and only what nobody was told of alerts", () =>
  withOldStore(async ({ world, call, mail, guide, pages }) => {
    const open = async () =>
      (await call("listIncidents", {})).items.map(({ url }) => new URL(url).hostname.split(".")[0]).sort();
    expect(await open()).toEqual(["shortened", "shortened-confirmed", "taken", "taken-no-copies"]);

    const OPEN = ["moved-notice", "shortened", "shortened-confirmed", "taken", "taken-no-copies"];
    for (const [url, page] of Object.entries(pages)) world.pages.set(url, page);
    await world.pass(50, 25);
    expect(await open()).toEqual(OPEN);
    expect(mail.sent).toHaveLength(1);
    expect(mail.sent[0].text).toContain("This page has moved to our new site.");

    for (const [url, page] of Object.entries(pages)) world.pages.set(url, `${page}<p>We are closed on Monday.</p>`);
    await world.pass(50, 25);
    expect(await open()).toEqual(OPEN);
    expect(mail.sent).toHaveLength(1);

    for (const name of OPEN) world.pages.set(`https://${name}.example/guide`, guide);
    await world.pass(25, 25);
    expect(await open()).toEqual([]);
  }));

test("a run counts the alert that learning a link again has raised", () =>
  withOldStore(async ({ world, pages, mail }) => {
    for (const [url, page] of Object.entries(pages)) world.pages.set(url, page);
    const counts = [];
    for (const _ of [1, 2]) {
      world.home.clock.advance(25 * HOUR_MS);
      const sentBefore = mail.sent.length;
      counts.push((await runOnce(world.home)).alerts - (mail.sent.length - sentBefore));
    }
    expect([counts, mail.sent.length]).toEqual([[0, 0], 1]);
  }));

test.each([
  { action: "snooze", state: "snoozed" },
  { action: "problem", state: "confirmed" },
])("an incident stays $state when its page gets another verdict", ({ action, state }) =>
  withOldStore(async ({ world, call, pages, table }) => {
    const taken = async () => (await call("listIncidents", {})).items.find(({ url }) => url.includes("//taken."));
    const { id, resourceId } = await taken();
    // The earlier judge called many a takeover a topic shift.
    const { incident } = await loadLinkState(table, resourceId);
    await table.update(incidents.key(incident), { set: { problem: "topic-shift" } });
    await call("decideIncident", { id, action });

    for (const [url, page] of Object.entries(pages)) world.pages.set(url, page);
    await world.pass(50, 25);
    expect(await taken()).toMatchObject({ id, problem: "abnormal-content", state });
  }),
);
