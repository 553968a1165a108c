import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connected } from "../support/connectors.ts";
import { startMediaWiki } from "./support/mediawiki.ts";
import { startWordPress } from "./support/wordpress.ts";

const at = (path) => `https://example.org/${path}`;
const linkTo = (path) => `<p>First. Read <a href="${at(path)}">the report</a> today. Last.</p>`;
const addresses = ({ cited }) => cited.map(({ url }) => url.replace(at(""), "")).sort();

describe("WordPress", () => {
  let [wp, post] = [];
  beforeAll(async () => {
    wp = await startWordPress();
    post = await wp.publish("Ants & bees", linkTo("post?a=1&amp;b=2"), { author: wp.users.author.id });
    await wp.publish("About", linkTo("page"), { type: "pages" });
    await wp.publish("Draft", linkTo("draft"), { status: "draft" });
    await wp.publish("Private", linkTo("private"), { status: "private" });
    // A post that has just been saved is read again by the next scan.
    await setTimeout(2000);
  });
  afterAll(() => wp?.stop());

  test.each(["/", "/wp-json/wp/v2/posts", "/?rest_route=/"])("posts and pages are read from %s", async (path) => {
    const site = await connected("wordpress", wp.origin + path);
    expect(site.name).toBe("Library news");
    expect((await site.read({ isCutOff: true })).cited).toMatchObject([
      {
        ...{ url: at("post?a=1&b=2"), text: "the report", sentence: "Read the report today." },
        ...{ recordId: String(post.id), title: "Ants & bees", citingUrl: post.link, owner: "Arthur Author" },
        editUrl: `${wp.origin}/wp-admin/post.php?post=${post.id}&action=edit`,
        isPublic: true,
      },
      { url: at("page"), title: "About" },
    ]);
  });

  test("the address of one post is not taken for the whole site", async () => {
    expect(await connected("wordpress", post.link)).toBeUndefined();
  });

  test("signed in, it reads what is not public as such, and then only what has changed", async () => {
    const site = await connected("wordpress", wp.origin);
    await site.signIn(wp.users.admin);
    const first = await site.read();
    expect(addresses({ cited: first.cited.filter(({ isPublic }) => !isPublic) })).toEqual(["draft", "private"]);
    expect(first.cited[0].ownerEmail).toBe("author@example.org");
    const [about] = await wp.api("pages");
    await wp.api(`pages/${about.id}`, { content: linkTo("edited") });
    await wp.api(`posts/${post.id}`, undefined, "DELETE");
    const second = await site.read();
    expect(second.changed).toEqual(["About"]);
    expect(addresses(second)).toEqual(["draft", "edited", "private"]);
  });
});

describe("MediaWiki", () => {
  let [wiki, ants, footer] = [];
  beforeAll(async () => {
    wiki = await startMediaWiki();
    await wiki.edit("Main Page", "Welcome to [[Ants]].");
    footer = await wiki.edit("Template:Footer", `<includeonly>Ask [${at("desk")} the desk].</includeonly>`);
    await wiki.edit("Template:Cite", "[{{{url}}} {{{title}}}]");
    await wiki.edit("Template:Doi", `[${at("doi/")}{{{1}}} DOI]`);
    ants = await wiki.edit(
      "Ants",
      `First. See [${at("café?a=1&b=2")} the atlas]<ref>{{Cite|url=${at("ref")}|title=A study}}</ref> for more.

Also ${at("bare")}, [[Bees]] and {{Doi|7}}. <nowiki>${at("sample")}</nowiki> <!-- ${at("comment")} -->

{{Footer}} [[Category:Insects]]`,
    );
    await wiki.edit("Bees", "{{Footer}}");
    await wiki.edit("Talk:Ants", at("talk"));
  });
  afterAll(() => wiki?.stop());

  test("a link has its words, and one from a template is cited by the template", async () => {
    const site = await connected("mediawiki", `${wiki.origin}/`);
    expect(site).toMatchObject({ name: "Library wiki", url: `${wiki.origin}/api.php` });
    const read = await site.read({ isCutOff: true });
    expect(addresses(read)).toEqual(["bare", "caf%C3%A9?a=1&b=2", "desk", "desk", "doi/7", "ref"]);
    const to = (path) => read.cited.find(({ url }) => url.startsWith(at(path)));
    expect(to("caf")).toMatchObject({
      ...{ text: "the atlas", sentence: "See the atlas for more.", title: "Ants", recordId: String(ants.pageid) },
      ...{ citingUrl: `${wiki.origin}/wiki/Ants`, editUrl: `${wiki.origin}/index.php?title=Ants&action=edit` },
      isPublic: true,
    });
    expect([to("ref"), to("doi")].map(({ text, citedBy }) => [text, citedBy])).toEqual([
      ["A study", undefined],
      ["DOI", undefined],
    ]);
    expect(to("desk")).toMatchObject({
      citedBy: { recordId: String(footer.pageid), title: "Template:Footer" },
      editUrl: expect.stringContaining("title=Template:Footer"),
    });
    await wiki.edit("Bees", at("new"));
    expect((await site.read()).changed).toEqual(["Bees"]);
  });

  test.each(["Ants", "Category:Insects"])("the address of %s asks for no more", async (title) => {
    const site = await connected("mediawiki", `${wiki.origin}/wiki/${title}`);
    expect((await site.read()).changed).toEqual(["Ants"]);
  });

  test("a private wiki needs a bot password, and its pages are not public", async () => {
    wiki.makePrivate();
    const site = await connected("mediawiki", `${wiki.origin}/api.php`);
    await expect(site.read()).rejects.toThrow(/private.*bot password/);
    await site.signIn(wiki.bot);
    expect(new Set((await site.read()).cited.map(({ isPublic }) => isPublic))).toEqual(new Set([false]));
  });
});
