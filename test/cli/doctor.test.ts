import { existsSync, promises, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { testCli } from "../support/cli.ts";
import { testConsole } from "../support/console.ts";
import { openTab } from "../support/screens.ts";
import { html, startSite } from "../support/server.ts";
import { startSmtp } from "../support/smtp.ts";

// Test files share their modules, so Node's own function is replaced, and put back.
beforeEach(() => {
  const spy = vi.spyOn(promises, "statfs").mockResolvedValue({ bavail: 5000, bsize: 1e6 });
  syncBuiltinESMExports();
  return () => {
    spy.mockRestore();
    syncBuiltinESMExports();
  };
});

async function doctor(cli, ...args) {
  const { rows, ...rest } = await cli.run("doctor", ...args);
  for (const { outcome, remedy } of rows) expect(remedy === "").toBe(outcome === "pass");
  return { ...rest, rows, ...Object.fromEntries(rows.map((row) => [row.check, `${row.outcome}: ${row.detail}`])) };
}

async function withLink() {
  const [cli, site] = [testCli(), await startSite({ "/": html("Hours", "<p>Open daily.</p>") })];
  await cli.run("add", "guides", site.origin);
  return cli;
}

function setClock(timeMs: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: timeMs, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

test("a fresh machine passes, and is left as it was", async () => {
  const cli = testCli();
  const { status, rows } = await doctor(cli);
  expect(rows.map(({ check, outcome }) => `${check} ${outcome}`).join()).toBe(
    "folder pass,space pass,mail warn,store pass,clock pass,schedule pass,browser warn",
  );
  expect([status, existsSync(cli.dataDir)]).toEqual([0, false]);
});

test("the schedule is missed until something runs it, and again when that stops", async () => {
  const cli = await withLink();
  expect(await doctor(cli)).toMatchObject({ status: 0, schedule: "warn: Nothing has run the schedule yet." });
  await cli.run("run");
  expect(await doctor(cli)).toMatchObject({
    store: "pass: The store opens, in format 2, with 1 collection.",
    schedule: expect.stringMatching(/^pass: The schedule last ran/),
  });
  setClock(Date.now() + 3 * DAY_MS);
  expect(await doctor(cli)).toMatchObject({ status: 1, schedule: expect.stringMatching(/^fail.*has been due since/) });
});

test("a clock that has gone back fails", async () => {
  setClock(Date.parse("2030-05-02"));
  const cli = await withLink();
  setClock(Date.parse("2030-05-01"));
  expect(await doctor(cli)).toMatchObject({ status: 1, clock: expect.stringMatching(/^fail.*run at 2 May 2030/) });
  setClock(DAY_MS);
  expect((await doctor(testCli())).clock).toMatch(/^fail.*1970/);
});

test("a folder that cannot be written fails", async () => {
  const cli = testCli();
  const found = await doctor(cli, "--data", join(cli.file("a-file", ""), "data"));
  expect(found).toMatchObject({ status: 1, folder: expect.stringMatching(/^fail: Nothing can be written/) });
});

test.each([
  { freeMb: 50, outcome: "fail" },
  { freeMb: 500, outcome: "warn" },
])("$freeMb MB of room is a $outcome", async ({ freeMb, outcome }) => {
  vi.mocked(promises.statfs).mockResolvedValueOnce({ bavail: freeMb, bsize: 1e6 });
  expect((await doctor(testCli())).space).toBe(`${outcome}: The data folder's disk has ${freeMb} MB free.`);
});

test("a check that cannot be made is no pass", async () => {
  vi.mocked(promises.statfs).mockRejectedValueOnce(new Error("EIO"));
  expect(await doctor(testCli())).toMatchObject({ status: 2, space: expect.stringMatching(/^unchecked.*EIO/) });
});

test("a damaged store fails, and what rests on it is not checked", async () => {
  const cli = await withLink();
  writeFileSync(join(cli.dataDir, "store.sqlite"), "not a store ".repeat(1000));
  const { status, store, clock, schedule, folder } = await doctor(cli);
  expect([status, store]).toEqual([1, expect.stringMatching(/^fail.*damaged/)]);
  expect([clock, schedule, folder].map((said) => said.split(":")[0])).toEqual(["unchecked", "unchecked", "pass"]);
});

test("the mail server is signed in to and sent nothing", async () => {
  const onAuth = ({ password }, _, answer) =>
    password === "right" ? answer(null, { user: "desk" }) : answer(new Error("Wrong password"));
  const smtp = await startSmtp({}, { onAuth, allowInsecureAuth: true });
  const at = (LINKDRIFT_SMTP_URL: string, LINKDRIFT_MAIL_FROM = "links@example.org") =>
    doctor(testCli({ LINKDRIFT_SMTP_URL, LINKDRIFT_MAIL_FROM }));
  expect((await at(`smtp://desk:right@127.0.0.1:${smtp.port}`)).mail).toMatch(/^pass.*takes the sign-in/);
  const refused = await at(`smtp://desk:s3cret@127.0.0.1:${smtp.port}`);
  expect(refused).toMatchObject({ status: 1, mail: expect.stringMatching(/^fail.*Wrong password/) });
  expect(refused.stdout).not.toContain("s3cret");
  expect((await at(smtp.url, "")).mail).toMatch(/^fail.*LINKDRIFT_MAIL_FROM/);
  expect(await at("mail.example.org")).toMatchObject({
    mail: expect.stringMatching(/^fail.*must look like/),
    store: expect.stringMatching(/^pass/),
  });
  const busy = await startSmtp({}, { onConnect: (_, answer) => answer(new Error("Closed for repairs")) });
  expect((await at(busy.url)).mail).toMatch(/^fail.*Closed for repairs/);
  expect(smtp.received).toEqual([]);
});

test("with --server it asks that server, which answers only an admin", async () => {
  const cli = await withLink();
  const tokenFor = async (role: string) => (await cli.run("token", "create", "--role", role)).rows[0].token;
  const [admin, viewer] = [await tokenFor("admin"), await tokenFor("viewer")];
  const ask = (origin: string, token: string) => doctor(testCli(), "--server", origin, "--token", token);
  const origin = await cli.serve();
  const found = await ask(origin, admin);
  expect(found).toMatchObject({ status: 0, folder: `pass: ${cli.dataDir} can be written.` });
  expect(found.rows).toHaveLength(7);
  expect(await ask(origin, viewer)).toMatchObject({ status: 2, rows: [] });
});

test("the console shows the findings with their remedies, and no canary on one machine", async () => {
  const { signIn, collect } = testConsole();
  await collect(["https://example.org/"]);
  const tab = await openTab(await signIn(), "/admin/doctor");
  expect(tab.text).toMatch(/scheduleWarningNothing has run the schedule yet.Keep "linkdrift serve" running/);
  expect(tab.has("Send a canary")).toBe(false);
});
