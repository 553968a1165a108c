import { describe, expect, test } from "vitest";
import { assess } from "../../lib/judge/condition/assess.ts";
import { textOf } from "../../lib/page/text.ts";
import { html, notFound, redirect, reply, startSite } from "../support/server.ts";
import { article, openWeb } from "./support.ts";

async function seen(routes, path = "/plants/ferns") {
  const site = await startSite(routes);
  const visited = await openWeb().visit(site.origin + path);
  return { site, ...visited, ...assess(visited.exchange, visited.page) };
}

describe("frames", () => {
  const frameset =
    '<title>Ferns</title><frameset cols="20%,80%"><frame src="/menu"><frame src="/main.html"></frameset>';
  const framing = (inner) => ({ "/plants/ferns": frameset, "/main.html": inner });

  test("the page in the frame is read, under the address and title that were cited", async () => {
    const { site, page, exchange, condition } = await seen(framing(article()));
    expect([condition, page.title, exchange.finalUrl]).toEqual(["ok", "Ferns", `${site.origin}/plants/ferns`]);
    expect(textOf(page)).toContain("pressed plants");
    expect(site.paths()).not.toContain("/menu");
  });

  test.each([
    ["not-found", notFound],
    ["parked", html("", "<h1>This domain is for sale</h1>")],
    ["ok", frameset.replace("/main.html", "/plants/ferns")],
  ])("a frameset is %s by its frame", async (condition, inner) =>
    expect(await seen(framing(inner))).toMatchObject({ condition }),
  );

  test("a change in the frame is seen, though the frameset stays the same", async () => {
    let title = "The herbarium";
    const site = await startSite(framing((response) => reply(article(title))(response)));
    const { visit } = openWeb();
    const previous = await visit(`${site.origin}/plants/ferns`);
    title = "The seed bank";
    expect((await visit(`${site.origin}/plants/ferns`, { previous })).page.fingerprint).not.toBe(
      previous.page.fingerprint,
    );
  });
});

describe("a script's redirect", () => {
  const to = (address) => `<script>location.replace("${address}")</script>`;
  test.each([
    {
      name: "is followed to the new address",
      routes: { "/plants/ferns": html("", to("/new")), "/new": article() },
      condition: "ok",
      path: "/new",
    },
    {
      name: "to the home page is a soft 404",
      routes: { "/plants/ferns": html("", to("/")), "/": article() },
      condition: "soft-404",
      path: "/",
    },
    {
      name: "to a dead page is that page",
      routes: { "/plants/ferns": html("", to("/new")) },
      condition: "not-found",
      path: "/new",
    },
    {
      name: "on a full page is not followed",
      routes: { "/plants/ferns": article("Ferns", to("/new")) + article() },
      condition: "ok",
      path: "/plants/ferns",
    },
  ])("$name", async ({ routes, condition, path }) => {
    const found = await seen(routes);
    expect([found.condition, found.exchange.finalUrl]).toEqual([condition, found.site.origin + path]);
  });
});

describe("files", () => {
  const picture = (filler) =>
    reply(Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(500, filler)]), {
      type: "image/png",
    });
  const forPictures = (answer) => (response, request) =>
    (request.url.endsWith(".png") ? answer : notFound)(response, request);
  test.each([
    {
      name: "every picture leads to one",
      routes: { "/s/x.png": picture(1), "*": forPictures(redirect("/s/x.png")) },
      condition: "soft-404",
    },
    { name: "every picture is the same", routes: { "*": forPictures(picture(1)) }, condition: "soft-404" },
    {
      name: "a real picture on such a host",
      routes: { "/p/fern.png": picture(2), "*": forPictures(picture(1)) },
      condition: "ok",
    },
    {
      name: "a picture that has moved",
      routes: { "/p/fern.png": redirect("/s/x.png"), "/s/x.png": picture(2) },
      condition: "ok",
    },
    {
      name: "a placeholder by name",
      routes: { "/p/fern.png": redirect("/no-image.png"), "/no-image.png": picture(1) },
      condition: "soft-404",
    },
  ])("$name", async ({ routes, condition }) => expect(await seen(routes, "/p/fern.png")).toMatchObject({ condition }));
});
