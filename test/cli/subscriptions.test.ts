import { expect, test } from "vitest";
import { CADENCES, CHANNEL_NAMES } from "../../lib/store/records/subscription.ts";
import { testCli } from "../support/cli.ts";
import { startSmtp } from "../support/smtp.ts";

test("subscribe, test, list and unsubscribe", async () => {
  const smtp = await startSmtp({ "gone@example.org": 550 });
  const { run } = testCli({ LINKDRIFT_SMTP_URL: smtp.url, LINKDRIFT_MAIL_FROM: "links@example.org" });
  await run("add", "guides", "http://127.0.0.1/page");

  expect(await run("subscribe", "guides", "curator@example.org", "--test")).toMatchObject({ status: 0 });
  expect(smtp.received).toMatchObject([{ recipients: ["curator@example.org"] }]);
  expect(await run("subscribe", "guides", "gone@example.org", "--test")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("550"),
  });
  expect((await run("deliveries", "guides")).rows).toMatchObject([{ state: "failed" }, { state: "sent" }]);

  expect(await run("unsubscribe", "guides", "Gone@example.org")).toMatchObject({ status: 0 });
  expect(await run("unsubscribe", "guides", "gone@example.org")).toMatchObject({ status: 2 });
  expect((await run("subscriptions", "guides")).rows).toMatchObject([{ target: "curator@example.org" }]);
});

test("the help offers every channel and cadence", async () => {
  const { stdout } = await testCli().text("subscribe", "--help");
  for (const choice of [...CHANNEL_NAMES, ...CADENCES]) expect(stdout).toContain(`"${choice}"`);
});
