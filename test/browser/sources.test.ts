import { expect, test } from "vitest";
import { docxOf, wordParagraph } from "../formats/documents/samples.ts";
import { html, reply, startSite } from "../support/server.ts";
import { audit, follow, press, see, signIn, startServe, useBrowser } from "./console.ts";

const open = useBrowser();

test("a curator scans a site and a file from one form, and sees a citation mended", async () => {
  const tides = html("Tide tables", `<p>${"The moon pulls the sea twice a day. ".repeat(40)}</p>`);
  const far = await startSite({ "/tides": tides, "/new": tides });
  const guide = (title, path) =>
    html(
      title,
      `<main><p>For the heights of the sea, use <a href="${far.origin}${path}">the tide tables</a> of the harbour office.</p>
      <a href="/oceans">Oceans</a> <a href="/hours">Opening hours</a> <a href="/staff">Staff</a></main>
      <footer><a href="${far.origin}/privacy">Privacy</a></footer>`,
      '<meta name="author" content="Ann Lee">',
    );
  const site = await startSite({
    "/": guide("Research guides", "/tides"),
    "/oceans": guide("Oceans", "/old"),
    "/staff": reply("", { status: 403 }),
  });
  const { cli, origin, signInUrl } = await startServe();
  const page = await open(origin);
  await signIn(page, signInUrl);
  await page.getByLabel("Name").fill("Guides");
  await press(page, "Make the collection");

  await follow(page, /^Sources/);
  await page.getByLabel("An address, or a pasted list").fill(site.origin);
  await press(page, "Continue");
  await audit(page);
  await press(page, "Scan it");
  await see(page, "It cites 4 links in 5 places, on 2 pages.");
  await see(page, "1 broken link within the site");

  expect(await cli.run("replace", "Guides", `${far.origin}/old`, `${far.origin}/new`)).toMatchObject({ status: 0 });
  await page.reload();
  await see(page, "Still cited as");
  await audit(page);
  site.routes["/oceans"] = guide("Oceans", "/new");
  await press(page, "Scan again");
  await see(page, "found 1 page new or changed");
  await follow(page, "To fix");
  await see(page, "There are no such citations.");

  await follow(page, /^Sources/);
  await page
    .getByLabel("Or a file")
    .setInputFiles(cli.file("thesis.docx", docxOf(wordParagraph(`${far.origin}/data`))));
  await press(page, "Continue");
  await see(page, "It cites 1 link in 1 place");
  await follow(page, /^Sources/);
  await audit(page);
});
