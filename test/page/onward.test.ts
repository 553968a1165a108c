import { describe, expect, test } from "vitest";
import { PROSE, paragraphs, read } from "./reading.ts";

const NEW = "https://new.example/a";
const redirectOf = async (code) => (await read(`<script>${code}</script>${paragraphs()}`)).markup.scriptRedirect;

describe("a script's redirect", () => {
  test.each([
    [`window.location.href = "${NEW}";`, 0],
    [`location.replace('${NEW}')`, 0],
    [`<!--\ntop.location="${NEW}"\n//-->`, 0],
    [`var seen = track("a;{")\ndocument.location = "${NEW}"`, 0],
    [`function count() { return 1; }\nlocation.assign("${NEW}");`, 0],
    [`if (old) { warn(); }\nlocation = "${NEW}";`, 0],
    [`const target = "${NEW}"; window.location = target;`, 0],
    [`location.href = "https:\\/\\/new.example\\/a"`, 0],
    [`(function () { location.href = "${NEW}"; })();`, 0],
    [`window.onload = function () { window.location.href = "${NEW}" }`, 0],
    [`document.addEventListener("DOMContentLoaded", () => { location.href = "${NEW}"; });`, 0],
    [`setTimeout(function () { location.href = "${NEW}"; }, 3000);`, 3],
    [`setTimeout(() => location.replace("${NEW}"), 20 * 60000);`, 1200],
    [`setTimeout("location.href='${NEW}'", 5000);`, 5],
  ])("is read from %s", async (code, afterSeconds) =>
    expect(await redirectOf(code)).toEqual({ url: NEW, afterSeconds }),
  );

  test.each([
    `if (screen.width < 700) location.href = "${NEW}";`,
    `if (top != self)\n  top.location = "${NEW}";`,
    `if (a) { go(); } else { location = "${NEW}"; }`,
    `if (a) go();\nelse\nlocation = "${NEW}";`,
    `mobile && (location.href = "${NEW}");`,
    `function buy() { track(); location.href = "${NEW}"; }`,
    `function buy()\n{\nlocation.href = "${NEW}";\n}`,
    `const buy = () => location.assign("${NEW}");`,
    `button.addEventListener("click", function () { location.href = "${NEW}"; });`,
    `$("#buy").click(function () { location.href = "${NEW}"; });`,
    `(function () { if (seen) return; count(); location.href = "${NEW}"; })();`,
    `(function () { if (seen) { return; } location.href = "${NEW}"; })();`,
    `switch (language) { case "de": location.href = "${NEW}"; }`,
    `// location.href = "${NEW}";`,
    `/* old: location.href = "${NEW}"; */`,
    `document.write("<a onclick=\\"go(); location.href='${NEW}'\\">");`,
    `var location = "Leeds"; event.location = "York";`,
    `var to = "${NEW}"; if (de) to = "/de"; location = to;`,
    `location.href = "#top";`,
  ])("is not read from %s", async (code) => expect(await redirectOf(code)).toBeUndefined());

  test("is marked when the script adds to the address", async () => {
    expect(await redirectOf(`location = "${NEW}" + location.search`)).toMatchObject({ url: NEW, partial: true });
  });

  test("is read from the body's onload, but not from a button or a template", async () => {
    const go = `location.href='${NEW}'`;
    expect((await read(`<body onload="${go}">`)).markup.scriptRedirect?.url).toBe(NEW);
    const idle = await read(`<button onclick="${go}">Go</button><script type="text/template">${go}</script>`);
    expect(idle.markup.scriptRedirect).toBeUndefined();
  });

  test("changes the fingerprint", async () => {
    const planted = await read(`<script>location = "${NEW}"</script>${paragraphs()}`);
    expect(planted.fingerprint).not.toBe((await read(paragraphs())).fingerprint);
  });
});

test.each([
  ["the wider column", '<frameset cols="80%,20%"><frame src="/text"><frame src="/menu"></frameset>', "/text"],
  [
    "what nested framesets leave",
    '<frameset rows="90,*,30"><frame src="/top"><frameset cols="200,*"><frame src="/menu"><frame src="/text"></frameset><frame src="/foot"></frameset>',
    "/text",
  ],
  ["a forwarded domain", '<frameset rows="100%,*"><frame src="/text"><frame src="/blank"></frameset>', "/text"],
  ["a full inline frame", '<iframe src="/text" style="border:0; width:100%; height:100vh"></iframe>', "/text"],
  ["not a widget", '<iframe src="/weather" width="200" height="80"></iframe>', undefined],
  ["not a counter", '<noscript><iframe src="/count" width="100%" height="100%"></iframe></noscript>', undefined],
  [
    "not in an article",
    `${paragraphs([...PROSE, ...PROSE, ...PROSE, ...PROSE])}<iframe src="/map" width="100%" height="900"></iframe>`,
    undefined,
  ],
])("the frame that fills a page: %s", async (_, html, path) => {
  expect((await read(html)).markup.frame).toBe(path && `https://museum.example${path}`);
});
