import { expect, test } from "vitest";
import { runJob } from "../../../lib/app/jobs/run.ts";
import { DAY_MS, iso } from "../../../lib/ports/clock.ts";
import { testCli } from "../../support/cli.ts";
import { citedByGuides, citedIn, GONE } from "../../support/guides.ts";
import { guide } from "../../support/pages.ts";

const at = (name) => `https://${name}.example.org/page`;
const NAMES = ["mended", "half", "removed", "back", "open", "excused"];

/** Six links break in January. Each meets another fate. */
async function season() {
  const world = await citedByGuides([
    ...[...NAMES, "fine"].map((name) => citedIn("Maps", "Ann", at(name))),
    citedIn("<b>Sailing</b>", "Bo", at("half")),
  ]);
  const { clock } = world.home;
  await world.turnInto(GONE, ...NAMES.map(at));
  const foundMs = Date.parse(
    (await world.call("getIncident", { id: (await world.incidentOf(at("open"))).id })).openedAt,
  );
  const onDay = (day) => clock.advance(foundMs + day * DAY_MS - clock.nowMs());
  await world.call("decideIncident", { id: (await world.incidentOf(at("excused"))).id, action: "fine" });
  onDay(4);
  for (const name of ["mended", "half"]) await world.replace(at(name), at(`new-${name}`));
  await world.turnInto(guide(), at("back"));
  onDay(30);
  const now = iso(clock.nowMs());
  for (const url of [at("new-mended"), at("new-half")])
    await world.revise(url, (citation) =>
      citation.owner === "Ann" ? { ...citation, cited: url, mendedAt: now } : citation,
    );
  await world.revise(at("removed"), (citation) => ({ ...citation, droppedAt: now }));
  await world.cite([citedIn("Maps", "Ann", at("later"))]);
  return world;
}

async function reportOf({ call, id, runJobs }, months = undefined) {
  await call("makeReport", { id, months });
  await runJobs();
  return (await call("getReport", { id })).report;
}

test("it keeps a replacement accepted apart from a source mended, by month, owner and guide", async () => {
  const world = await season();
  const ann = {
    watched: 7,
    broken: 5,
    fixed: 3,
    accepted: 2,
    mended: 3,
    open: 1,
    medianDaysToFix: 4,
    medianDaysToMend: 30,
  };
  const bo = { watched: 1, broken: 1, fixed: 1, accepted: 1, mended: 0, open: 0 };
  const whole = await reportOf(world);
  expect(whole).toMatchObject({
    total: { watched: 8, broken: 5, fixed: 3, accepted: 2, mended: 2, recovered: 1, open: 1 },
    months: [
      { name: "2026-01", watched: 7, broken: 5, fixed: 2, accepted: 2, mended: 0, medianDaysToFix: 4 },
      { name: "2026-02", watched: 8, broken: 0, fixed: 1, accepted: 0, mended: 2, medianDaysToFix: 30 },
    ],
    owners: [
      { name: "Ann", ...ann },
      { name: "Bo", ...bo },
      { name: "", watched: 1, broken: 0 },
    ],
    guides: [
      { name: "Maps", ...ann },
      { name: "<b>Sailing</b>", ...bo },
    ],
  });
  const { html } = await world.call("getReportFile", { id: world.id });
  expect(html).toContain("&lt;b&gt;Sailing");
  expect(html).not.toMatch(/<script|<link|src=|url\(|@import|NaN|undefined/);

  expect((await reportOf(world, 1)).total).toMatchObject({ broken: 0, fixed: 1, accepted: 0, mended: 2, open: 1 });

  // A job that is put down after every step counts nothing twice.
  const job = await world.call("makeReport", { id: world.id });
  while (!(await world.call("getJob", { id: job.id })).endedAt) await runJob(world.home, job.id, { deadlineMs: 0 });
  expect((await world.call("getReport", { id: world.id })).report).toEqual({ ...whole, madeAt: expect.any(String) });
});

test("the pages of one guide are counted together", async () => {
  const onPage = (title, url) => citedIn(title, "Ann", url, { citedBy: { title, recordId: title, guide: "Maps" } });
  const world = await citedByGuides([onPage("Home", at("a")), onPage("Atlases", at("a")), onPage("Atlases", at("b"))]);
  await world.turnInto(GONE, at("a"));
  expect((await reportOf(world)).guides).toMatchObject([{ name: "Maps", watched: 2, broken: 1 }]);
});

test("an empty collection has a report too", async () => {
  const world = await citedByGuides([]);
  await expect(world.call("getReportFile", { id: world.id })).rejects.toThrow("no report yet");
  expect((await reportOf(world)).months).toMatchObject([{ name: "2026-01", watched: 0 }]);
  expect((await world.call("getReportFile", { id: world.id })).html).not.toMatch(/NaN|undefined|Infinity/);
});

test("the command names the row of the links that have no owner", async () => {
  const cli = testCli();
  await cli.run("create", "Guides");
  await cli.run("add", "Guides", at("a"));
  expect((await cli.run("report", "Guides", "--by", "owner")).rows).toMatchObject([{ name: "No owner", watched: 1 }]);
});
