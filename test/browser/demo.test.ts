import { expect, test, vi } from "vitest";
import { testCli } from "../support/cli.ts";
import { PATIENCE_MS } from "../support/wait.ts";
import { audit, auditTheRest, follow, press, see, signIn, useBrowser } from "./console.ts";

const openPage = useBrowser();

test("every screen of the demonstration passes axe, and a reader in Tokyo ignores a notice", async () => {
  const { output } = testCli().start(["demo", "--port", "0"]);
  const signInUrl = await vi.waitUntil(() => output.stderr.match(/sign in: (\S+)/)?.[1], {
    timeout: 4 * PATIENCE_MS,
    interval: 400,
  });
  const page = await openPage(new URL(signInUrl).origin, { timezoneId: "Asia/Tokyo" });
  await signIn(page, signInUrl);

  const pages = "changes sources citations fixes owners suggestions report topic profile dynamics preservation readers";
  expect(await auditTheRest(page)).toEqual(
    expect.arrayContaining([...pages.split(" ").map((path) => `/collections/:id/${path}`), "/resources/:id/watched"]),
  );

  await page.goto("/collections");
  for (const name of ["Local history guide", /^Links/, "The history of your house", "Compare"])
    await follow(page, name);
  const time = page.locator(".diff-head time").last();
  const inTokyo = new Date(await time.getAttribute("datetime")).toLocaleTimeString("en-GB", {
    timeStyle: "short",
    timeZone: "Asia/Tokyo",
  });
  expect(await time.textContent()).toMatch(new RegExp(`, ${inTokyo}$`));
  await follow(page, "Preview");
  await audit(page);
  await page.goBack();
  await press(page, "Ignore this");
  await see(page, "From now on this part is ignored: 1 passage");
  await audit(page);
  await press(page, "Undo");
  await see(page, "All of the page's text is watched");
}, 900_000);
