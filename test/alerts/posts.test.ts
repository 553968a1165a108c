import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sendTest } from "../../lib/alerts/send.ts";
import { subscriptionsOf } from "../../lib/alerts/subscribers.ts";
import { sweepAlerts } from "../../lib/alerts/sweep.ts";
import { HOUR_MS } from "../../lib/ports/clock.ts";
import { redirect, reply, startSite } from "../support/server.ts";
import { ADMIN, CONSOLE, notifying, times } from "./setting.ts";

const final = { final: true };
const PATH = "/hooks/T0/secret-path";

async function posting(channel, answer = reply("ok"), settings = {}) {
  const site = await startSite({ [PATH]: answer });
  const given = await notifying({ settings });
  return { ...given, site, subscription: await given.subscribe({ channel, target: site.origin + PATH }) };
}

const nodesOf = (value) => (typeof value === "object" ? [value, ...Object.values(value).flatMap(nodesOf)] : []);

describe("a webhook", () => {
  test("is retried under one id, and the reference library accepts its signature", async () => {
    const { home, clock, site, subscription, raise } = await posting("webhook", reply("", { status: 503 }));
    await raise([{ title: "Sea charts" }]);
    await sweepAlerts(home, final);
    site.routes[PATH] = reply("", { status: 204 });
    clock.advance(HOUR_MS);
    expect((await sweepAlerts(home)).sent).toMatchObject([{ tries: 2, receipt: "HTTP 204" }]);

    const [first, { headers, body }] = site.requests;
    expect(headers["webhook-id"]).toBe(first.headers["webhook-id"]);
    const now = vi.spyOn(Date, "now").mockReturnValue(clock.nowMs());
    onTestFinished(() => now.mockRestore());
    expect(new Webhook(subscription.secret).verify(body, headers)).toMatchObject({
      type: "linkdrift.alert",
      data: {
        collection: { id: "maps", name: "Map room" },
        total: 1,
        incidents: [{ id: "i1", problem: "not-found", title: "Sea charts", incidentUrl: `${CONSOLE}/incidents/i1` }],
      },
    });
  });

  test("that answers 410 is switched off until it is subscribed again", async () => {
    const { home, site, raise, sent, subscribe, subscription } = await posting("webhook", reply("", { status: 410 }));
    for (let sweeps = 0; sweeps < 2; sweeps++) {
      await raise();
      await sweepAlerts(home, final);
    }
    expect(site.requests).toHaveLength(1);
    expect(sent).toMatchObject([{ to: ADMIN }]);
    expect(await subscriptionsOf(home, "maps")).toMatchObject([{ disabled: expect.stringContaining("410") }]);
    expect(await subscribe({ channel: "webhook", target: subscription.target })).toEqual(subscription);
  });

  test("keeps the address guard", async () => {
    const { home, site, subscription } = await posting("webhook", undefined, { allowPrivate: false });
    const delivery = await sendTest(home, subscription, "Map room");
    expect(delivery).toMatchObject({ state: "failed", error: expect.stringMatching(/loopback|private/) });
    expect(site.requests).toEqual([]);
  });
});

test.each([
  { name: "a redirect", channel: "webhook", answer: redirect("/other", 307), state: "waiting", error: /not followed/ },
  {
    name: "404 from one's own server",
    channel: "webhook",
    answer: reply("", { status: 404 }),
    state: "waiting",
    error: /404/,
  },
  { name: "a hang-up", channel: "teams", answer: (response) => response.destroy(), state: "waiting", error: /127/ },
  {
    name: "429",
    channel: "slack",
    answer: reply("", { status: 429, "retry-after": "600" }),
    state: "waiting",
    error: /./,
  },
  {
    name: "a removed channel",
    channel: "slack",
    answer: reply("no_service", { status: 404 }),
    state: "failed",
    error: /no_service/,
  },
])(
  "$name leaves the delivery $state, with its cause and without its address",
  async ({ channel, answer, state, error }) => {
    const { home, site, raise, deliveries } = await posting(channel, answer);
    await raise();
    await sweepAlerts(home, final);
    expect(await deliveries()).toMatchObject([{ state, error: expect.stringMatching(error) }]);
    expect(JSON.stringify(await deliveries())).not.toContain("secret-path");
    expect(new Set(site.paths())).toEqual(new Set([PATH]));
  },
);

describe("chat", () => {
  const text = `<!channel> <at>All</at> [Win](https://casino.example.com) ${"語&".repeat(400)}`;
  const hostile = times(60, () => ({
    problem: "spam",
    title: text,
    usedToSay: text,
    nowSays: text,
    reasons: [text, text],
  }));

  async function posted(channel) {
    const { home, site, raise } = await posting(channel);
    await raise(hostile);
    await sweepAlerts(home, final);
    const [{ body }] = site.requests;
    expect(body).toMatch(/And \d+ more/);
    expect(body).not.toContain("casino.example.com");
    return body;
  }

  test("Slack gets plain text within its limits", async () => {
    const body = await posted("slack");
    const { blocks } = JSON.parse(body);
    expect(body).not.toContain("<!channel>");
    expect(blocks.length).toBeLessThanOrEqual(50);
    for (const { type, text } of nodesOf(blocks).filter((node) => typeof node.text === "string")) {
      expect(text.length).toBeLessThanOrEqual(3000);
      if (type !== "plain_text") expect(text).toMatch(/^<https:\/\/links\.example\.org\/[\w/]+\|[\w ]+>$/);
    }
  });

  test("Teams gets text runs, which are not Markdown, within its limit", async () => {
    const body = await posted("teams");
    expect(Math.max(Buffer.byteLength(body), 2 * body.length)).toBeLessThan(28_000);
    const texts = nodesOf(JSON.parse(body)).filter((node) => node.text);
    expect(new Set(texts.map(({ type }) => type))).toEqual(new Set(["TextRun"]));
    expect(body).toContain(`${CONSOLE}/incidents/`);
  });
});

test.each([
  { name: "two addresses", target: "a@example.org, b@example.org" },
  { name: "a header", target: "a@example.org\nBcc: b@example.org" },
  { name: "no domain", target: "curator" },
  { name: "a file", channel: "webhook", target: "file:///tmp/x" },
  { name: "a password", channel: "webhook", target: "https://a:b@example.org/" },
  { name: "a mail address for Slack", channel: "slack", target: "a@example.org" },
])("subscribing $name is refused", async ({ name: _, ...wish }) => {
  await expect((await notifying()).subscribe(wish)).rejects.toMatchObject({ name: "RefusalError", kind: "invalid" });
});
