import { expect, test } from "vitest";
import { testCli } from "../support/cli.ts";
import { curated } from "../support/curators.ts";
import { testHome } from "../support/home.ts";
import { guide } from "../support/pages.ts";
import { startSite } from "../support/server.ts";

const URL = "https://records.example/guide";
const withWeather = (words) => guide(0, `<div class="weather"><h3>Outside</h3><p>${words}</p></div>`);

async function changed() {
  const world = await curated([URL]);
  const show = (words) => world.pages.set(URL, withWeather(words)) && world.pass(24);
  await show("Rain all morning");
  await show("Bright and windy");
  return { ...world, show, compare: () => world.ann(`/resources/${world.ids[0]}/compare`) };
}

test("one click ignores a passage from now on, and Undo takes that back", async () => {
  const { compare, link, show } = await changed();
  const screen = await (await compare()).press("Ignore this");
  expect(screen.text).toMatch(/this part is ignored: 2 passages.*Ignored Outside.*Ignored Rain all morning/s);
  expect((await link()).watching).toEqual({ ignore: "div.weather" });
  await show("Fog in the valley");
  expect(await show("Snow by evening")).toMatchObject([{ verdict: "no-change" }]);
  await screen.press("Undo");
  expect((await link()).watching).toEqual({});
});

test("one click watches only a passage, and the preview changes nothing", async () => {
  const { compare, ann, link, ids } = await changed();
  const preview = await ann(`/resources/${ids[0]}/part?passage=Bright`);
  expect(preview.text.match(/Covered/g)).toHaveLength(2);
  expect((await link()).watching).toEqual({});
  const screen = await (await compare()).press("Watch only this");
  expect((await link()).watching).toEqual({ watch: "div.weather" });
  await screen.press("Watch the whole page again");
  expect((await link()).watching).toEqual({});
});

test("what the collection ignores stays ignored on the link", async () => {
  const { compare, link, call, id } = await changed();
  await call("updateCollection", { id, watching: { ignore: "h1" } });
  await (await compare()).press("Ignore this");
  expect((await link()).watching.ignore).toBe("h1, div.weather");
});

test.each(["watch", "ignore"])("a selector to %s that matches nothing is refused, unless forced", async (field) => {
  const { call, id, ids, ann, at } = await changed();
  for (const [name, target] of Object.entries({ updateResource: ids[0], updateCollection: id })) {
    const set = (selector, force?) => call(name, { id: target, watching: { [field]: selector }, force });
    await expect(set("#wether")).rejects.toThrow('"#wether" matches nothing');
    await set(".weather");
    await expect(set(".weather, #wether")).rejects.toThrow('"#wether" matches nothing');
    await set(".weather, #wether", true);
    await set("#wether, .weather");
  }
  const refused = await (await ann(`${at}/settings`)).press("Save the settings", { [field]: "#hours" });
  expect([refused.status, refused.text.includes("matches nothing")]).toEqual([400, true]);
  await refused.press("Save the settings", { force: "on" });
  expect((await call("getCollection", { id })).watching[field]).toBe("#hours");
});

test("ignoring all of a page is refused", async () => {
  const { call, ids } = await changed();
  await expect(call("updateResource", { id: ids[0], watching: { ignore: "main" } })).rejects.toThrow(
    "none of the page",
  );
});

test("a link with no copy yet takes a selector, with a warning", async () => {
  const { call, collect } = testHome();
  const { ids } = await collect([URL]);
  expect((await call("updateResource", { id: ids[0], watching: { watch: "#hours" } })).warning).toMatch(/not be tried/);
});

test("the command takes a passage's words, and refuses a selector that matches nothing", async () => {
  const site = await startSite({ "/guide": withWeather("Rain all morning") });
  const [cli, url] = [testCli(), `${site.origin}/guide`];
  await cli.run("add", "guides", url);
  await cli.run("run");
  const { rows } = await cli.run("set", "guides", url, "--ignore-passage", "rain all");
  expect(rows).toMatchObject([{ ignore: "div.weather > p" }]);
  expect(await cli.run("set", "guides", "--watch", "#hours")).toMatchObject({ status: 2 });
  expect(await cli.run("set", "guides", "--watch", "#hours", "--force")).toMatchObject({ status: 0 });
});
