import { describe, expect, test } from "vitest";
import { writeWarc } from "../../lib/formats/warc/write.ts";
import { collect } from "../../lib/ports/many.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { daysAgo, HERBARIUM, PARKED, pageOf } from "../features/archives/support.ts";
import { startArchive } from "../support/archive.ts";
import { testCli } from "../support/cli.ts";
import { newsOn, TAKEN_OVER } from "../support/news.ts";
import { startRdap } from "../support/rdap.ts";
import { notFound, redirect, startSite } from "../support/server.ts";

const ADDED = "From the spring, the herbarium will also lend its duplicate sheets to schools in the county.";
const [FIRST, SECOND] = [pageOf(HERBARIUM), pageOf(HERBARIUM, `<p>${ADDED}</p>`)];
const SEED = "https://library.example/guide";

const historyOf = (url) =>
  [FIRST, FIRST, SECOND, PARKED].map((body, nth) => ({ url, body, time: daysAgo(2000 - 10 * nth) }));

async function warcOf(cli, captures) {
  const records = captures.map(({ time, ...capture }) => ({ timeMs: Date.parse(time), ...capture }));
  return cli.file("crawl.warc.gz", Buffer.concat(await collect(writeWarc(records))));
}

describe("date", () => {
  const OBSERVED = [
    ...HERBARIUM.paragraphs.map((text) => ({ text, firstSeen: daysAgo(2000), method: "observed" })),
    { text: ADDED, firstSeen: daysAgo(1980), after: daysAgo(1990), method: "observed" },
  ];

  test("from a file, of its last healthy capture", async () => {
    const cli = testCli();
    const file = await warcOf(cli, [...historyOf(SEED), ...historyOf("https://other.example/")]);
    expect((await cli.run("date", SEED, "--from", file)).rows).toMatchObject(OBSERVED);
    expect((await cli.run("date", "http://www.library.example/guide/", "--from", file)).rows).toMatchObject(OBSERVED);
    expect(await cli.run("date", `${SEED}/2`, "--from", file)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no healthy copy"),
    });
  });

  test("unknown with one undated copy, then by an archive, and by stored copies", async () => {
    const url = `${(await startSite({ "/": SECOND })).origin}/`;
    const [cli, archive] = [testCli(), await startArchive(historyOf(url))];
    const { rows, stderr } = await cli.run("date", url);
    expect(rows.map(({ method, firstSeen }) => [method, firstSeen])).toEqual(
      OBSERVED.map(() => ["unknown", undefined]),
    );
    expect(stderr).toContain("no earlier copy");
    expect((await cli.run("date", url, "--archive", archive.origin)).rows).toMatchObject(OBSERVED);
    await cli.run("add", "guides", url);
    await cli.run("backfill", "guides", "--from", await warcOf(cli, historyOf(url)));
    expect((await cli.run("date", url)).rows).toMatchObject(OBSERVED);
    expect((await cli.run("date", url, "--collection", "guides")).rows).toMatchObject(OBSERVED);
    expect((await cli.run("statistics", "guides")).rows).toMatchObject([
      { creation: { pages: 1, medianSpanDays: 20 } },
    ]);
  });
});

test("from an archive's copies to an accepted replacement", async () => {
  const site = await startSite({ "/old": notFound, "/": redirect("/new"), "/new": SECOND });
  const [old, found] = [`${site.origin}/old`, `${site.origin}/new`];
  const archive = await startArchive(historyOf(old));
  const cli = testCli({ LINKDRIFT_WAYBACK_URL: archive.origin });
  await cli.run("add", "guides", old);

  const backfilled = await cli.run("backfill", "guides", "--archive", archive.origin);
  expect(backfilled.rows.map(({ condition }) => condition)).toEqual(["ok", "ok", "ok", "parked"]);
  expect(backfilled).toMatchObject({ status: 0, stderr: expect.stringContaining("It went wrong between") });
  expect((await cli.run("copies", "guides", old)).rows).toMatchObject([
    { copy: "own" },
    { copy: "archived", time: daysAgo(1980) },
  ]);
  expect((await cli.run("replacements", "guides", old)).rows).toMatchObject([
    { url: found, source: "parent", score: 1 },
  ]);
  await cli.run("replace", "guides", old, found);
  expect((await cli.run("status", "guides")).rows).toMatchObject([{ url: found, visits: 4 }]);
});

test("a file is sent to a server to be backfilled from, and its copies date the page", async () => {
  const cli = testCli();
  await cli.run("add", "guides", SEED);
  await cli.run("pause", "guides");
  const [{ token }] = (await cli.run("token", "create", "--role", "curator")).rows;
  const server = await cli.serve();
  const remote = testCli({ LINKDRIFT_SERVER: server, LINKDRIFT_TOKEN: token });
  expect((await remote.run("backfill", "guides", "--from", await warcOf(remote, historyOf(SEED)))).rows).toHaveLength(
    4,
  );
  expect((await remote.run("date", SEED)).rows.at(-1)).toMatchObject({ text: ADDED, firstSeen: daysAgo(1980) });
});

test("domains lists a lapsed one", async () => {
  const cli = testCli({ LINKDRIFT_RDAP_URL: (await startRdap()).rdapUrl });
  await cli.run("add", "guides", SEED);
  expect((await cli.run("domains", "guides")).rows).toMatchObject([{ domain: "library.example", warning: "lapsed" }]);
});

describe("replay for archivists", () => {
  const bodyOn = (day) => (day >= 25 && day < 28 ? TAKEN_OVER : day >= 33 ? PARKED : newsOn(day));
  const captures = [
    ...range(35).map((day) => ({ url: SEED, time: daysAgo(100 - day), body: bodyOn(day) })),
    { url: `${SEED}/more`, time: daysAgo(1), body: FIRST },
    { url: `${SEED}/logo`, time: daysAgo(1), body: "GIF89a", headers: { "content-type": "image/gif" } },
    { url: `${SEED}/site.css`, time: daysAgo(1), status: 404, body: "Not found" },
  ];

  test("keeps to pages, or to seeds", async () => {
    const cli = testCli();
    const file = await warcOf(cli, captures);
    const urlsOf = ({ rows }) => [...new Set(rows.map(({ url }) => url))];
    expect(urlsOf(await cli.run("replay", file, "--pages-only"))).toEqual([SEED, `${SEED}/more`]);
    const seeded = await cli.run(
      "replay",
      file,
      "--seeds",
      cli.file("seeds.txt", "http://www.library.example/guide/\r\nhttps://none.example/\r\n"),
    );
    expect([urlsOf(seeded), seeded.stderr]).toEqual([[SEED], "There is no capture of 1 seed: https://none.example/\n"]);
  });

  test("stores captures as a link's selectors see them", async () => {
    const cli = testCli();
    await cli.run("add", "guides", SEED);
    await cli.run("set", "guides", "--ignore", ".extra");
    const bodies = [FIRST, pageOf(HERBARIUM, `<p class="extra">${ADDED}</p>`)];
    await cli.run(
      "replay",
      await warcOf(
        cli,
        bodies.map((body, day) => ({ url: SEED, time: daysAgo(9 - day), body })),
      ),
      "--into",
      "guides",
    );
    expect((await cli.run("status", "guides")).rows).toMatchObject([{ visits: 2, verdict: "no-change" }]);
  });

  test("gives the dates between which a seed was off topic", async () => {
    const cli = testCli();
    expect((await cli.run("replay", await warcOf(cli, captures), "--seeds", SEED, "--off-topic")).rows).toMatchObject([
      { url: SEED, from: daysAgo(75), to: daysAgo(73), captures: 3, ended: "recovered" },
      { url: SEED, from: daysAgo(67), to: daysAgo(66), problem: "parked" },
    ]);
  });
});
