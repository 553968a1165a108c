import { describe, expect, test } from "vitest";
import { smtpMail } from "../../lib/adapters/mail.ts";
import { notify, sendSoon, tellOperator } from "../../lib/alerts/send.ts";
import { subscriptionsOf } from "../../lib/alerts/subscribers.ts";
import { sweepAlerts } from "../../lib/alerts/sweep.ts";
import { subscriptionByToken } from "../../lib/alerts/unsubscribing.ts";
import { inert, oneLine } from "../../lib/alerts/wording/inert.ts";
import { commandWord } from "../../lib/alerts/wording/message.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { deliveries } from "../../lib/store/records/delivery.ts";
import { subscriptions } from "../../lib/store/records/subscription.ts";
import { testPorts } from "../support/ports.ts";
import { startSmtp } from "../support/smtp.ts";
import { ADMIN, CONSOLE, CURATOR, notifying } from "./setting.ts";

const final = { final: true };
const failingMail = { send: () => Promise.reject(new Error("The mail server is down.")) };

async function overSmtp(refusals, settings) {
  const smtp = await startSmtp(refusals);
  return { smtp, ...(await notifying({ ports: { mail: smtpMail(smtp.url, "links@example.org") }, settings })) };
}

describe("over SMTP", () => {
  test("a mail says what happened, and its unsubscribe link works", async () => {
    const { home, smtp, raise, subscribe } = await overSmtp();
    const subscription = await subscribe();
    await raise([{ title: "Cartes marines d’été", usedToSay: "Charts of the coast" }]);
    const { sent } = await sweepAlerts(home, final);

    const [mail] = smtp.received;
    expect(mail).toMatchObject({
      recipients: [CURATOR],
      subject: "Page not found: Cartes marines d’été (Map room)",
      messageId: `<${sent[0].id}@example.org>`,
    });
    const facts = ["https://atlas.example.edu/1", "HTTP 404.", "5 January 2026, 11:00 UTC", "Charts of the coast"];
    const [, link, token] = /<(.*\/unsubscribe\/(.*))>/.exec(
      mail.headers.find(({ key }) => key === "list-unsubscribe").value,
    );
    for (const part of [mail.text, mail.html])
      for (const fact of [...facts, `${CONSOLE}/incidents/i1`, link]) expect(part).toContain(fact);

    for (const wrong of ["", "a.b.c", `${token}0`, token.slice(0, -1), "x".repeat(5000)])
      expect(await subscriptionByToken(home, wrong)).toBe("wrong");
    expect(await subscriptionByToken(home, token)).toMatchObject({ id: subscription.id });
  });

  test("each recipient has a fate of its own", async () => {
    const { home, clock, smtp, raise, subscribe } = await overSmtp({
      "gone@example.org": 550,
      "busy@example.org": 451,
    });
    for (const target of [CURATOR, "gone@example.org", "busy@example.org"]) await subscribe({ target });
    await raise();
    const { failed } = await sweepAlerts(home, final);
    expect(failed.map(({ recipient, state, error }) => [recipient, state, error]).sort()).toEqual([
      ["busy@example.org", "waiting", expect.stringContaining("451 Not for this mailbox")],
      ["gone@example.org", "failed", expect.stringContaining("550 Not for this mailbox")],
    ]);
    delete smtp.refusals["busy@example.org"];
    clock.advance(MINUTE_MS);
    await sweepAlerts(home);
    expect(smtp.received.flatMap(({ recipients }) => recipients)).toEqual([CURATOR, "busy@example.org"]);
  });

  test("with no one to tell, no server is given a made-up address", async () => {
    const { home, smtp, raise } = await overSmtp({}, { adminEmail: undefined });
    await raise();
    expect((await sweepAlerts(home, final)).failed).toMatchObject([
      { state: "failed", error: expect.stringContaining("LINKDRIFT_ADMIN_EMAIL") },
    ]);
    expect(smtp.received).toEqual([]);
  });
});

describe("retries", () => {
  test("back off, end after three days, and only then start to expire", async () => {
    const given = await notifying({ ports: { mail: failingMail } });
    await given.raise();
    const row = async () => given.home.table.get(deliveries.key((await given.deliveries())[0]));
    await sweepAlerts(given.home, final);
    expect((await row()).ttl).toBeUndefined();
    const triedAtHours = [];
    for (let hour = 1; hour <= 100; hour++) {
      given.clock.advance(HOUR_MS);
      if ((await sweepAlerts(given.home)).failed.length > 0) triedAtHours.push(hour);
    }
    expect(triedAtHours).toEqual([1, 2, 3, 5, 11, 23, 35, 47, 59, 71, 83]);
    expect(await row()).toMatchObject({ state: "failed", error: "The mail server is down.", ttl: expect.any(Number) });
  });

  test("the next run sends at once when the settings are mended, even a month later", async () => {
    const { home, clock, raise, sent } = await notifying();
    await raise();
    for (const ms of [0, 40 * DAY_MS]) {
      clock.advance(ms);
      await sweepAlerts({ ...home, mail: failingMail }, final);
    }
    await sweepAlerts(home, final);
    expect(sent).toHaveLength(1);
  });

  test("stop when the subscription ends", async () => {
    const given = await notifying();
    const subscription = await given.subscribe();
    await given.subscribe({ target: ADMIN, owner: "Law desk" });
    await given.raise();
    await sweepAlerts({ ...given.home, mail: failingMail }, final);
    await given.home.table.delete(subscriptions.key(subscription));
    await sweepAlerts(given.home, final);
    expect(await given.deliveries()).toMatchObject([{ state: "cancelled" }]);
    expect(await subscriptionsOf(given.home, "maps")).toMatchObject([{ target: ADMIN }]);
  });
});

describe("messages that do not wait", () => {
  const letter = { id: "sign-in-1", to: CURATOR, subject: "Sign in", text: "A secret link" };

  test("the feed sends a letter once, and its text is not kept", async () => {
    const { home, sent } = await notifying();
    await sendSoon(home, letter);
    const [{ key }] = await home.feed.peek("notify", 10);
    await Promise.all([notify(home, key), notify(home, key)]);
    await sendSoon(home, letter);
    await sweepAlerts(home, final);
    expect(sent).toMatchObject([{ to: CURATOR, text: letter.text }]);
    expect(JSON.stringify(await home.table.get(key))).not.toContain(letter.text);
  });

  test("the operator is told once, by the sweep if the feed is silent", async () => {
    const { home, sent } = await notifying({ ports: { topic: testPorts().topic } });
    for (const text of ["First", "Again"]) {
      await tellOperator(home, { id: "outage-1", subject: "Our network is down", text });
      await sweepAlerts(home);
    }
    expect(sent).toMatchObject([{ to: ADMIN, text: "First" }]);
    expect(home.topic.published).toMatchObject([{ text: "First", attributes: { kind: "operator" } }]);
  });
});

describe("fetched text", () => {
  test("is neither markup nor a link, and a hijacked page is named but not linked", async () => {
    const { home, raise, sent } = await notifying();
    const text = '<a href="https://casino.example.com">Win</a>\r\nBcc: x@casino.example.com';
    await raise([{ problem: "spam", title: text, usedToSay: text, nowSays: text, reasons: [text] }]);
    await sweepAlerts(home, final);
    const [{ subject, html, text: plain }] = sent;
    expect(subject).not.toMatch(/[\r\n]/);
    expect([...html.matchAll(/<a href="([^"]*)"/g)].map(([, href]) => href)).toEqual([`${CONSOLE}/incidents/i1`]);
    for (const part of [subject, html, plain]) expect(part).not.toMatch(/casino\.example/);
    expect(html).toContain("https://atlas.example.edu/1");
  });

  test.each([
    ["Visit casino.com now", "Visit casino[.]com now"],
    ["HTTPS://Evil.CO.uk/a.html", "HTTPS[:]//Evil[.]CO[.]uk/a.html"],
    ["www.anything", "www[.]anything"],
    ["win@cheap-pills.biz.", "win@cheap-pills[.]biz."],
    ["казино.рф and a.xn--p1ai", "казино[.]рф and a[.]xn--p1ai"],
    ["casino。com", "casino[.]com"],
    ["casino.com-today", "casino[.]com-today"],
    ["go to 203.0.113.9", "go to 203[.]0[.]113[.]9"],
    ["cas\u200bino.c\u202eom", "casino[.]com"],
    ["Node.js 20.19, e.g. in the U.S.A. It is 3.5 km.", "Node.js 20.19, e.g. in the U.S.A. It is 3.5 km."],
    ["地図です。中国の地図もあります。", "地図です。中国の地図もあります。"],
    ["欢迎。中国。", "欢迎。中国。"],
  ])("%s", (text, expected) => {
    expect(inert(text, 100)).toBe(expected);
  });

  test("is never cut through a character", () => {
    expect(oneLine("ab😀😀", 4)).toBe("ab…");
  });
});

test.each([
  ["maps", "maps"],
  ["Map room", '"Map room"'],
  ["Maps $(today)", "c1"],
  ["--all", "c1"],
])("the collection %s is typed as %s", (name, typed) => {
  expect(commandWord({ id: "c1", name })).toBe(typed);
});

test("without a console, a mail names commands", async () => {
  const { home, raise, subscribe, sent } = await notifying({ settings: { publicUrl: undefined } });
  const { id } = await subscribe();
  await raise();
  await sweepAlerts(home, final);
  expect(sent[0].text).toContain('linkdrift incidents "Map room"');
  expect(sent[0].text).toContain(`linkdrift unsubscribe "Map room" ${id}`);
  expect(sent[0].unsubscribeUrl).toBeUndefined();
});
