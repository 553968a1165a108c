// An installation in which two links, a followed list, a webhook and a Koha each hold a secret, and all that surrounds it.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { expect } from "vitest";
import { startArchive } from "../support/archive.ts";
import { OFFLINE, testCli } from "../support/cli.ts";
import { kohaRecord, startKoha } from "../support/koha.ts";
import { html, json, redirect, reply, startSite } from "../support/server.ts";
import { startSmtp } from "../support/smtp.ts";

/** Every secret starts with this, so that one which was cut short is still found. */
const CANARY = "Can4ry";
const [PASSWORD, KEY, TWIN_KEY, LIST_PASSWORD, LIST_KEY, HOOK] = ["Pass", "Key", "Twin", "Pwd", "List", "Hook"].map(
  (name) => `${CANARY}${name}7q2x`,
);

/** Where the canary shows in a text, as it is or in base64, which is what cursors and passwords are sent in. */
export function sightingsIn(text) {
  const decoded = (text.match(/[\w+/-]{12,}/g) ?? []).map((run) => Buffer.from(run, "base64").toString("latin1"));
  return [text, ...decoded].flatMap((form) => form.match(new RegExp(`.{0,60}${CANARY}.{0,20}`, "gi")) ?? []);
}

/** The text of a file, unpacked if it is gzip or ZIP. */
export function textOfFile(bytes) {
  if (bytes[0] === 0x1f) return gunzipSync(bytes).toString();
  return bytes.includes("PK\x03\x04")
    ? Object.values(unzipSync(bytes))
        .map((member) => textOfFile(Buffer.from(member)))
        .join("")
    : bytes.toString();
}

/** A page that repeats its address and credentials in every way that real ones do. */
function echoing(words, stranger, status = 200) {
  return (response, request) => {
    const key = new URL(request.url, stranger).searchParams.get("api_key");
    const body = `<h1>Zymurgy for staff</h1><p>${`The brewers ${words} the malt each week. `.repeat(30)}</p>
      <p>You asked for ${request.url} with the key ${key}, and signed in with ${request.headers.authorization} ${words}.</p>
      <a href="">Again</a> <a href="/${words}?api_key=${key}">Next</a>
      <a href="${stranger}/${words}?u=${encodeURIComponent(request.url)}">Pass it on</a>`;
    reply(html(`Zymurgy ${key}`, body, `<link rel="canonical" href="${request.url}">`), { status })(response);
  };
}

export async function makeWorld() {
  const [archive, smtp, services, stranger, receiver, site] = await Promise.all([
    startArchive(),
    startSmtp(),
    startSite({ "/search": json({ results: [] }) }),
    startSite({ "*": html("Elsewhere", `<p>${"Another site has other things to say. ".repeat(30)}</p>`) }),
    startSite({ "*": reply("") }),
    startSite({ "/hook/tested": reply(""), "/list.txt": reply("") }),
  ]);
  const cli = testCli({
    ...Object.fromEntries(
      Object.keys(OFFLINE).flatMap((name) => (name.endsWith("_URL") ? [[name, services.origin]] : [])),
    ),
    LINKDRIFT_WAYBACK_URL: archive.origin,
    LINKDRIFT_WAYBACK_KEY: "key:secret",
    LINKDRIFT_TIMEMAP_URL: "off",
    LINKDRIFT_X_KEY: "key",
    LINKDRIFT_SMTP_URL: smtp.url,
    LINKDRIFT_MAIL_FROM: "linkdrift@example.org",
    LINKDRIFT_ADMIN_EMAIL: "admin@example.org",
  });
  const at = (userinfo, path) => site.origin.replace("//", `//${userinfo}@`) + path;
  const link = at(`staff:${PASSWORD}`, `/staff/guide?api_key=${KEY}&page=2`);
  const twin = `${site.origin}/staff/twin?api_key=${TWIN_KEY}`;
  const list = at(`feeds:${LIST_PASSWORD}`, `/list.html?token=${LIST_KEY}`);
  const hook = `${receiver.origin}/hooks/${HOOK}?token=${HOOK}`;
  const shown = {
    link: at("REDACTED", "/staff/guide?api_key=REDACTED&page=2"),
    list: at("REDACTED", "/list.html?token=REDACTED"),
  };

  const seen = [];
  /** Notes what someone was shown, to be searched for the canary at the end. */
  const show = (where, text) => void seen.push({ where, text });
  async function run(...args) {
    const result = await cli.run(...args);
    show(args.slice(0, 2).join(" "), result.stdout + result.stderr);
    return result;
  }

  Object.assign(site.routes, {
    "/staff/guide": echoing("steep", stranger.origin),
    "/staff/twin": echoing("steep", stranger.origin),
    "/staff/new": echoing("steep", stranger.origin),
    "/open": html("Tides", `<h1>Tides</h1><p>${"The moon pulls the sea twice a day. ".repeat(40)}</p>`),
    "/list.html": html(
      `Links for ${LIST_KEY}`,
      `<a href="/open">Tides, for ${LIST_KEY}</a> <a href="/staff/item?token=${LIST_KEY}">Item</a> <a href="ftp://a:${LIST_PASSWORD}@host/">Old</a>`,
    ),
    "/sign-in": html("Sign in", '<h1>Sign in</h1><form><input type="password"></form>'),
  });
  await run("add", "guides", link, twin, `http://staff:${PASSWORD}@bad host/`);
  await run("follow", "guides", list);
  await run("set", "guides", "--sensitivity", "every-change");
  const koha = await startKoha({ 7: kohaRecord(7, "Tides", `${site.origin}/lost`) }, `${CANARY}Koha7q2x`);
  await run("import", "catalogue", cli.file("koha.csv", `biblionumber,url\n7,${site.origin}/lost\n`));
  await run("replace", "catalogue", `${site.origin}/lost`, `${site.origin}/open`);
  for (const [collection, { user, secret }] of Object.entries({ guides: koha.key, catalogue: koha.staff })) {
    const args = ["connect", collection, "koha", "--url", koha.origin, "--user", user];
    for (const stdin of [`${secret}-wrong`, secret]) {
      const { stdout, stderr } = await cli.start(args, { stdin }).ended;
      show("connect", stdout + stderr);
    }
  }
  koha.hooks.before = (name) => (name === "updateBiblio" ? 500 : undefined);
  await run("fix", "catalogue");
  koha.hooks.before = () => undefined;
  await run("subscribe", "guides", "desk@example.org");
  await run("subscribe", "guides", hook, "--test");
  await run("subscribe", "guides", `${hook}2`, "--channel", "slack");
  await run("run");
  site.routes["/staff/guide"] = echoing("roast", stranger.origin);
  site.routes["/staff/twin"] = (response, { url }) =>
    redirect(`/sign-in?next=${encodeURIComponent(url)}&was=${TWIN_KEY}`)(response);
  await run("run", "--all");
  await run("run", "--all");
  await run("rewrite", "guides", "/item", "/entry", "--force");
  const { batchId: batch } = (await run("activity", "guides")).rows.find((row) => row.batchId);
  const incident = (await run("incidents")).rows.find(({ url }) => url === shown.link);

  function expectNoLeak() {
    const sent = (server) => server.requests.map((request) => JSON.stringify(request));
    const [toServices, hooked] = [[...sent(archive), ...sent(services)], receiver.requests.map(({ body }) => body)];
    const mail = smtp.received.map(({ subject, text, html }) => `${subject} ${text} ${html}`);
    const others = { "a service": toServices, "another site": sent(stranger), "a webhook": hooked, mail };
    for (const [where, texts] of Object.entries(others)) for (const text of texts) show(where, text);
    expect(seen.flatMap(({ where, text }) => sightingsIn(text).map((found) => `${where}: ${found}`))).toEqual([]);
    // A service is not told of such a link even without its credential, nor of what the page says.
    expect(toServices.filter((text) => /staff|zymurgy/i.test(text))).toEqual([]);

    // Each channel was in use, and each secret reached the one server that it is for.
    expect(koha.calls).toContain("updateBiblio 7");
    expect(toServices.join()).toContain("%2Fopen");
    for (const texts of [hooked, mail]) expect(texts.join()).toContain("api_key=REDACTED");
    const asked = (path) =>
      new Set(site.requests.filter(({ url }) => url.startsWith(path)).map(({ headers }) => headers.authorization));
    expect(asked(`/staff/guide?api_key=${KEY}`)).toEqual(new Set([`Basic ${btoa(`staff:${PASSWORD}`)}`]));
    expect(asked(`/list.html?token=${LIST_KEY}`)).toEqual(new Set([`Basic ${btoa(`feeds:${LIST_PASSWORD}`)}`]));
    expect(site.paths().filter((path) => path.startsWith("/staff/guide") && path.includes("REDACTED"))).toEqual([]);
  }

  const showFile = (path) => show(path, textOfFile(readFileSync(path)));
  return { cli, site, link, list, hook, shown, incident, batch, run, show, showFile, expectNoLeak };
}
