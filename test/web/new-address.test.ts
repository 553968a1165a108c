import { expect, test } from "vitest";
import { PROSE } from "../page/reading.ts";
import { testHome } from "../support/home.ts";
import { html } from "../support/server.ts";

const SITE = "https://example.org";
const TOKEN = "0f3a9c41d2b87e65a1c4";
const page = html("Clocks", `<h2 id="bells">Bells</h2><p>${PROSE.join(" ")}</p>`);

/** Each hop is a status and a Location. Answers with the new address that is offered after each day. */
async function offered(cited, ...days) {
  const { collect, pages, pass, call } = testHome();
  const { id } = await collect([SITE + cited]);
  const offers = [];
  for (const hops of days) {
    pages.clear();
    let at = cited;
    for (const [status, location] of hops) {
      pages.set(SITE + at.split("#")[0], { status, headers: { location }, body: "" });
      at = location;
    }
    pages.set(SITE + at.split("#")[0], page);
    await pass(25, 25);
    offers.push((await call("listResources", { id })).items[0].movedTo?.replace(SITE, ""));
  }
  return offers;
}

const moves = (...locations) => locations.map((location) => [301, location]);

test.each([
  { name: "a session in the query", hops: moves(`/new?id=7&PHPSESSID=${TOKEN}`), to: "/new?id=7" },
  { name: "a session in the path", hops: moves(`/new;jsessionid=${TOKEN}?id=7`), to: "/new?id=7" },
  { name: "trackers", hops: moves("/new?utm_source=old&guccounter=1"), to: "/new" },
  { name: "a refusal of cookies", hops: moves(`/new?error=cookies_not_supported&code=${TOKEN}`), to: "/new" },
  { name: "nothing but a session", hops: moves(`/old?sid=${TOKEN}`), to: undefined },
  { name: "a record's long number", hops: moves(`/new?id=${TOKEN}&sid=12`), to: `/new?id=${TOKEN}&sid=12` },
  { name: "a signature at the end", hops: moves("/new", "/blob?X-Amz-Signature=a&X-Amz-Expires=60"), to: "/new" },
  { name: "only a signature", hops: moves("/blob?sv=1&se=2&sig=a"), to: undefined },
  { name: "the link's own key", cited: "/old?token=a", hops: moves("/new?token=a"), to: "/new?token=REDACTED" },
  { name: "a detour", hops: [...moves("/new", "/gate?next=%2Fend"), [302, "/end"]], to: "/new" },
  { name: "an anchor", hops: moves("/new#bells"), to: "/new#bells" },
  { name: "an anchor half way", hops: moves("/middle#bells", "/new"), to: "/new#bells" },
  { name: "an anchor after it", hops: [...moves("/new"), [302, "/other#bells"]], to: "/new" },
])("a move with $name offers $to", async ({ cited = "/old", hops, to }) => {
  expect(await offered(cited, hops)).toEqual([to]);
});

test("an address that differs at each visit is not offered, until it stays the same", async () => {
  const days = ["a", "b", "c", "c"].map((token) => moves(`/new?x=${token}`));
  expect((await offered("/old", ...days)).slice(1)).toEqual([undefined, undefined, "/new?x=c"]);
});

test("a visit says that any language will do", async () => {
  const { collect, pages, run, network } = testHome();
  await collect([`${SITE}/a`]);
  pages.set(`${SITE}/a`, page);
  await run();
  expect(network.requests.find(({ url }) => url === `${SITE}/a`).headers["accept-language"]).toBe("*");
});
