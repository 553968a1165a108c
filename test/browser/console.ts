// What a journey through the console needs: the real `serve`, a clock that can jump, a browser, and axe.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { systemClock } from "../../lib/adapters/clock.ts";
import { openLocal } from "../../lib/adapters/local/open.ts";
import { runnableJobs } from "../../lib/app/jobs/record.ts";
import { MINUTE_MS } from "../../lib/ports/clock.ts";
import { testCli } from "../support/cli.ts";
import { startSmtp } from "../support/smtp.ts";
import { PATIENCE_MS, until } from "../support/wait.ts";
import { launchChromium } from "./chromium.ts";
import { holdReloads, releaseReloads, watchReloads } from "./reloads.ts";

export const ADMIN = "admin@example.org";

const DESKTOP = { width: 1280, height: 800 };
/** The narrowest that WCAG asks a page to fit. */
const PHONE = { width: 320, height: 700 };

/** Makes the process's clock one that can be put forward. Whoever sleeps past the new time wakes. */
function jumpingClock() {
  const { sleep } = systemClock;
  const sleepers = new Set();
  let aheadMs = 0;
  vi.spyOn(systemClock, "nowMs").mockImplementation(() => Date.now() + aheadMs);
  vi.spyOn(systemClock, "sleep").mockImplementation(async (ms, signal) => {
    const sleeper = { untilMs: systemClock.nowMs() + ms, alarm: new AbortController() };
    sleepers.add(sleeper);
    await sleep(ms, AbortSignal.any([sleeper.alarm.signal, ...(signal ? [signal] : [])]));
    sleepers.delete(sleeper);
  });
  onTestFinished(() => vi.restoreAllMocks());
  return (ms) => {
    aheadMs += ms;
    for (const { untilMs, alarm } of sleepers) if (untilMs <= systemClock.nowMs()) alarm.abort();
  };
}

/** Whether no visit or job is under way or waiting for its turn. */
async function isAtRest({ table, inbox, clock }) {
  const nowMs = clock.nowMs();
  // A job that is running is listed under the end of its lease.
  const jobs = await runnableJobs(table, nowMs + MINUTE_MS, 100);
  const [message] = await inbox.peek(1);
  return !message && jobs.every(({ state, runAt }) => state !== "running" && Date.parse(runAt) > nowMs);
}

/** `linkdrift serve` on an empty data folder, with its mail going to a real SMTP server. It ends with the test. */
export async function startServe(settings = {}) {
  const jump = jumpingClock();
  const smtp = await startSmtp();
  const cli = testCli({
    LINKDRIFT_SMTP_URL: smtp.url,
    LINKDRIFT_MAIL_FROM: "linkdrift@example.org",
    LINKDRIFT_ADMIN_EMAIL: ADMIN,
    ...settings,
  });
  const { output, ended } = cli.start(["serve", "--port", "0"]);
  const signInUrl = await Promise.race([
    until(() => output.stderr.match(/sign in: (\S+)/)?.[1]),
    ended.then(({ stderr }) => Promise.reject(new Error(`serve ended: ${stderr}`))),
  ]);
  return {
    cli,
    smtp,
    signInUrl,
    origin: new URL(signInUrl).origin,
    jump,
    /**
     * Puts the clock forward by `stepMs` again and again, until `found` answers. The server ends its work first, or a
     * slow machine would see more time pass than a fast one, and leases run out in the middle of a request.
     */
    async passUntil(stepMs, found) {
      const store = await openLocal({ dataDir: cli.environment.LINKDRIFT_DATA, log: console });
      async function look() {
        const answer = (await isAtRest(store)) && (await found());
        if (!answer && (await isAtRest(store))) jump(stepMs);
        return answer;
      }
      return until(look, 400).finally(() => store.close());
    },
  };
}

/** One Chromium for the file. Answers with a function that opens a page of its own, on which no script may fail. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  return async (baseURL, options = {}) => {
    const context = await browser.newContext({ baseURL, viewport: DESKTOP, ...options });
    await context.addInitScript(watchReloads);
    const page = await context.newPage();
    for (const name of ["goto", "reload", "goBack"]) {
      const navigate = page[name].bind(page);
      page[name] = (...given) => holdReloads(page).then(() => navigate(...given));
    }
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.setDefaultTimeout(PATIENCE_MS);
    onTestFinished(async () => {
      // Chromium may never finish closing a page that is being reloaded.
      await holdReloads(page);
      await context.close();
      expect(faults).toEqual([]);
    });
    return page;
  };
}

/** Does something that leads to another screen, and waits for that screen. */
export async function leave(page, act) {
  await holdReloads(page);
  await Promise.all([page.waitForEvent("load"), act()]);
}

/** The control may come only once some work has ended, so the screen is free to reload until it is there. */
export async function leaveBy(control) {
  await control.waitFor();
  await leave(control.page(), () => control.click());
}

export const press = (page, name) => leaveBy(page.getByRole("button", { name }).first());
export const follow = (page, name) => leaveBy(page.getByRole("link", { name }).first());

export async function downloadBy(control) {
  await control.waitFor();
  await holdReloads(control.page());
  const [download] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return download;
}

export async function see(page, text) {
  await page.getByText(text).first().waitFor();
  await page.waitForLoadState();
}

export async function signIn(page, url) {
  await page.goto(url);
  await press(page, "Sign in");
}

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];

async function faultsOf(page, look) {
  const { violations, overflows } = await page.evaluate(async (runOnly) => {
    // A snapshot's frame holds someone else's page.
    const { violations } = await window.axe.run({
      runOnly,
      iframes: false,
      resultTypes: ["violations"],
      preload: false,
    });
    return { violations, overflows: document.documentElement.scrollWidth > window.innerWidth };
  }, STANDARDS);
  const folder = process.env.LINKDRIFT_SCREENSHOTS;
  const name = `${Date.now()} ${await page.title()} ${look}`.replace(/\W+/g, "-");
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
  return [
    ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${look}: ${id}: ${html.slice(0, 200)}`)),
    ...(overflows ? [`${look}: wider than the screen`] : []),
  ];
}

async function faultsInBothLooks(page) {
  await page.evaluate(AXE);
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: "dark" });
  const faults = await faultsOf(page, "phone");
  await page.setViewportSize(DESKTOP);
  await page.emulateMedia({ colorScheme: "light" });
  return [...faults, ...(await faultsOf(page, "desktop"))];
}

/** Has axe look at the screen as it stands: dark on a phone, and light on a desktop. */
export async function audit(page) {
  await holdReloads(page);
  expect.soft(await faultsInBothLooks(page), page.url()).toEqual([]);
  auditedBy(page).add(kindOf(page.url()));
  await releaseReloads(page);
}

const audited = new WeakMap();
const auditedBy = (page) => audited.get(page) ?? audited.set(page, new Set()).get(page);
const kindOf = (url) => new URL(url).pathname.replace(/\/[0-9a-f]{20}[\w-]*/g, "/:id");

/** Follows links from the start, and audits each kind of screen that is new. Answers with the kinds that it met. */
export async function auditTheRest(page) {
  const found = new Map([["/", "/"]]);
  for (const url of found.values()) {
    expect.soft((await page.goto(url)).status(), url).toBe(200);
    if (!auditedBy(page).has(kindOf(page.url()))) await audit(page);
    await holdReloads(page);
    const links = await page.locator("a[href^='/']").evaluateAll((all) => all.map(({ href }) => href));
    for (const link of links) if (!found.has(kindOf(link)) && !link.endsWith("/file")) found.set(kindOf(link), link);
  }
  return [...found.keys()];
}
