import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { runJobs } from "../../lib/app/jobs/run.ts";
import { answerRequests, listen, stopListening } from "../../lib/cli/server.ts";
import { MINUTE_MS } from "../../lib/ports/clock.ts";
import { testCli } from "../support/cli.ts";
import { testHome } from "../support/home.ts";
import { chromiumPath } from "./chromium.ts";
import { audit, follow, press, see, signIn, startServe, useBrowser } from "./console.ts";

const openPage = useBrowser();

test("an admin sees what the server has found", async () => {
  const { origin, signInUrl } = await startServe();
  const page = await openPage(origin);
  await signIn(page, signInUrl);
  await page.goto("/admin");
  await follow(page, "Doctor");
  await see(page, "Mail is from linkdrift@example.org.");
  await audit(page);
});

test("a browser passes only if it starts", () => {
  const cli = testCli();
  // The browser's driver is a process, which runs the built code.
  function check(LINKDRIFT_BROWSER: string) {
    const env = { PATH: process.env.PATH, ...cli.environment, LINKDRIFT_BROWSER };
    const { status, stdout } = spawnSync(process.execPath, ["dist/command/main.js", "doctor"], { env });
    return [status, /^browser +(\w+)/m.exec(`${stdout}`)?.[1]];
  }
  expect(check(chromiumPath())).toEqual([0, "pass"]);
  expect(check(cli.file("chromium", "not a program"))).toEqual([1, "fail"]);
});

test("a canary is sent, stopped, and sent again until a stage is named", async () => {
  const listening = await listen("127.0.0.1", 0);
  onTestFinished(() => stopListening(listening));
  const { origin } = listening;
  const world = testHome({ settings: { LINKDRIFT_PUBLIC_URL: origin, LINKDRIFT_PUBLISHED_URL: origin } });
  // A home that does not pull its own queue is one on AWS.
  const { inbox: _, ...home } = world.home;
  answerRequests(listening, { home, wakeJobs: () => runJobs(home) });
  const page = await openPage(origin);
  await signIn(page, (await world.call("createSignInLink", {})).url);
  await page.goto("/admin/doctor");
  await press(page, "Send a canary");
  await see(page, "Waiting for dispatch");
  await audit(page);
  await press(page, "Stop it");
  await see(page, "The canary was stopped.");
  await press(page, "Send a canary");
  home.clock.advance(8 * MINUTE_MS);
  await runJobs(home);
  await see(page, "waited 7 minutes in vain for dispatch");
  await see(page, "No job is overdue.");
  await audit(page);
});
