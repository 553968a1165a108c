import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { guide } from "../support/pages.ts";
import { html, notFound, startSite } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { audit, downloadBy, follow, press, see, signIn, startServe, useBrowser } from "./console.ts";
import { untilWorkEnds } from "./reloads.ts";

const openPage = useBrowser();

const guideCiting = (links, head = "") =>
  html(
    "Maps and charts",
    `<main><h1>Maps and charts</h1>${Object.entries(links)
      .map(([words, url]) => `<p>Before you sail, look at <a href="${url}">${words}</a> for your harbour.</p>`)
      .join("")}</main>`,
    `<meta name="author" content="Ann Reed">${head}`,
  );

test("a broken link reaches its owner, its readers and the report, and leaves the worklist once the guide is mended", async () => {
  const web = await startSite({ "/tides": guide(0), "/charts": guide(3), "/new": guide(0) }, { address: "127.0.0.2" });
  const [tides, charts, moved] = ["/tides", "/charts", "/new"].map((path) => web.origin + path);
  const links = { "the tide tables": tides, "the old charts": charts };
  const library = await startSite({ "/": guideCiting(links) });
  const { cli, origin, signInUrl, smtp, passUntil } = await startServe();
  const curator = await openPage(origin);
  await signIn(curator, signInUrl);
  await cli.run("scan", "Guides", library.origin);
  await cli.run("run", "--all");
  Object.assign(web.routes, { "/tides": notFound, "/charts": notFound });
  await passUntil(DAY_MS / 2, async () => (await cli.run("incidents", "Guides")).rows.length === 2);
  await cli.run("replace", "Guides", tides, moved);

  await curator.goto("/collections/Guides/owners");
  await see(curator, "With no address: 1 owner, with 2 links to mend.");
  await audit(curator);
  await untilWorkEnds(curator);
  await curator.getByLabel("Address of Ann Reed").fill("ann@example.edu");
  await press(curator, "Save the addresses");
  await untilWorkEnds(curator);
  await curator.getByLabel("Write to each owner").selectOption("weekly");
  await press(curator, "Set the digests");
  await follow(curator, "Ann Reed");
  await audit(curator);

  const letter = await until(() => smtp.received.find(({ subject }) => subject.startsWith("2 links to mend")));
  const owner = await openPage(origin, { permissions: ["clipboard-read", "clipboard-write"] });
  await owner.setContent(letter.html);
  await follow(owner, "Open your worklist");
  await owner.getByRole("button", { name: "Copy the new address for the tide tables" }).click();
  await see(owner, "Copied");
  expect(await owner.evaluate(() => navigator.clipboard.readText())).toBe(moved);
  await audit(owner);

  await curator.goto("/collections/Guides/readers");
  await press(curator, "Publish the script");
  await see(curator, "Sent to a replacement");
  await audit(curator);
  library.routes["/"] = guideCiting(links, await curator.locator(".copyable").textContent());
  const reader = await openPage(library.origin);
  await reader.context().addCookies([{ name: "visitor", value: "1", url: origin }]);
  const requests = [];
  reader.on("request", (request) => request.url().startsWith(origin) && requests.push(request));
  await reader.goto("/");
  await see(reader, "This link did not work");
  expect(await reader.getByRole("link", { name: "the tide tables" }).getAttribute("href")).toBe(moved);
  expect(requests).toHaveLength(1);
  const { cookie, referer } = await requests[0].allHeaders();
  expect([cookie, referer || undefined]).toEqual([undefined, undefined]);

  library.routes["/"] = guideCiting({ ...links, "the tide tables": moved });
  await cli.run("scan", "Guides", library.origin);
  await owner.reload();
  expect(await owner.locator("mark").allTextContents()).toEqual(["the old charts"]);
  expect((await cli.run("worklist", "Guides")).rows).toMatchObject([{ owner: "Ann Reed", citedAs: charts }]);
  expect((await cli.run("report", "Guides", "--by", "guide")).rows).toMatchObject([
    { name: "Maps and charts", broken: 2, accepted: 1, mended: 1, open: 1 },
  ]);

  await curator.goto("/collections/Guides/report");
  await press(curator, "Make it again");
  await see(curator, "By owner");
  await audit(curator);
  const download = await downloadBy(curator.getByText("Download to print"));
  const file = cli.file("report.html", "");
  await download.saveAs(file);
  await curator.goto(pathToFileURL(file).href);
  await audit(curator);
});
