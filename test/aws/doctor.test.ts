// The doctor on the template in moto, with each part broken in turn.
import { CloudWatch } from "@aws-sdk/client-cloudwatch";
import { SNS } from "@aws-sdk/client-sns";
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { inspectAccount } from "../../lib/adapters/aws/inspection/account.ts";
import { deploymentOf } from "../../lib/adapters/aws/inspection/deployment.ts";
import { createStackToken, openStack } from "../../lib/adapters/aws/stack.ts";
import { backUp } from "../../lib/app/backup/backup.ts";
import { lookAtCanary, sendCanary } from "../../lib/app/doctor/canary.ts";
import { inspectJobs } from "../../lib/app/doctor/checks.ts";
import { STAGE_NAMES } from "../../lib/app/doctor/stages.ts";
import { HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { settingOf } from "../../lib/settings/environment.ts";
import { newCanaryId } from "../../lib/store/records/collection.ts";
import { OFFLINE, testCli } from "../support/cli.ts";
import { testPorts } from "../support/ports.ts";
import { resourcesOf } from "../support/stack.ts";
import { deploy, PUBLIC_URL, STACK } from "./support/deployment.ts";
import { driver, gatewayEvent, serveFunction, withoutDelays } from "./support/drive.ts";
import { jsonError, jsonReply, type Meddler, startGateway } from "./support/gateway.ts";
import { listenTo, newSqs, takeMessages } from "./support/readers.ts";

const ADMIN = "admin@example.org";

const gateway = await startGateway();
let isPageDown = false;
const readers = await serveFunction((event) =>
  isPageDown ? { statusCode: 403, body: "Forbidden" } : functions.published.invoke(event),
);
const front = await serveFunction((event) => functions.api.invoke(event));
afterAll(() => Promise.all([gateway.stop(), readers.stop(), front.stop()]));

const stack = await deploy(
  gateway,
  {
    adminEmail: ADMIN,
    mailFrom: "links@library.example.org",
    ...Object.fromEntries(Object.entries(OFFLINE).filter(([name]) => !name.endsWith("_KEY"))),
    LINKDRIFT_ALLOW_PRIVATE: "loopback",
    LINKDRIFT_HOST_DELAY: "0",
  },
  readers.origin,
);
const { functions, outputs, state } = stack;
const { pumpQueue, pumpStream, sweep } = driver(stack);
const heard = await listenTo(outputs.Alerts);
const clock = { ...testPorts().clock, nowMs: () => Date.now() + state.aheadMs };
const ports = { ...(await openStack(STACK, testPorts().log)), clock };
const deployment = deploymentOf((name) => settingOf(functions.api.environment, name));

// moto skips the template's subscriptions.
for (const TopicArn of [deployment.alertsTopic, deployment.alarmsTopic])
  await new SNS().subscribe({ TopicArn, Protocol: "email", Endpoint: ADMIN });

const alarms = resourcesOf(stack.template, "CloudWatch::Alarm");
const alarmNamed = (name: string) => alarms.find(({ id }) => id.includes(name)).id;
const cloudWatch = new CloudWatch();
for (const { id, Properties } of alarms) {
  const { AlarmDescription, TreatMissingData, ComparisonOperator, EvaluationPeriods } = Properties;
  const kept = { AlarmDescription, TreatMissingData, ComparisonOperator, EvaluationPeriods };
  await cloudWatch.putMetricAlarm({ AlarmName: id, ActionsEnabled: true, ...kept });
}

// moto has neither account's settings, and verifies no sender.
const at =
  (end: string, reply): Meddler =>
  ({ path }) =>
    path.replace(/\/$/, "").endsWith(end) ? reply : undefined;
const quota = (UnreservedConcurrentExecutions: number) =>
  at("/account-settings", jsonReply({ AccountLimit: { UnreservedConcurrentExecutions } }));
const sesAccount = (ProductionAccessEnabled: boolean, SendingEnabled = true) =>
  at("/email/account", jsonReply({ ProductionAccessEnabled, SendingEnabled }));
const identity = (name: string, VerifiedForSendingStatus: boolean) =>
  at(`/identities/${name}`, jsonReply({ VerifiedForSendingStatus }));
const noIdentity: Meddler = ({ path }) =>
  path.includes("/identities/")
    ? { ...jsonReply({}, 404), headers: { "x-amzn-errortype": "NotFoundException" } }
    : undefined;
gateway.meddlers.unshift(withoutDelays, quota(10), sesAccount(true), identity("example.org", true), noIdentity);

function meddle(...meddlers: Meddler[]) {
  const before = gateway.meddlers;
  gateway.meddlers = [...meddlers, ...before];
  onTestFinished(() => {
    gateway.meddlers = before;
  });
}

const refusing =
  (caller: string, service: string): Meddler =>
  (call) =>
    call.caller === caller && call.service === service
      ? { status: 403, body: "<Error><Code>AccessDenied</Code><Message>Not for you</Message></Error>" }
      : undefined;

beforeEach(() => {
  [state.aheadMs, isPageDown] = [0, false];
});

afterEach(async () => {
  await stack.settle();
  expect(await stack.forbiddenCalls()).toEqual([]);
});

/** For a test that sends a canary. */
async function startAfresh() {
  await ports.blobs.deleteMany((await ports.blobs.list("")).items);
  await Promise.all([stack.emptyTable(), takeMessages(outputs.Queue), heard()]);
  stack.stream = await stack.openStream();
}

async function leftOfCanaries() {
  const [rows, blobs] = [(await ports.table.scan()).items, (await ports.blobs.list("")).items];
  return [...rows.map(({ pk }) => pk), ...blobs].filter((key) => key.includes("canary"));
}

const outcomesOf = (rows) => rows.map(({ check, outcome }) => `${check} ${outcome}`);
const ACCOUNT_CHECKS = "concurrency ses-sandbox ses-sender alerts-topic alarms-topic dead-letters alarms jobs".split(
  " ",
);
const ALL_PASS = [...STAGE_NAMES, ...ACCOUNT_CHECKS].map((check) => `${check} pass`);
const SLOWLY = { timeout: 120_000, interval: 200 };

function startDoctor(...args: string[]) {
  const cli = testCli();
  const { output, ended } = cli.start(["doctor", ...args, "--format", "jsonl"]);
  return {
    cli,
    waitsFor: (words: string) => expect.poll(() => output.stderr, SLOWLY).toContain(`Waiting for ${words}`),
    ended: ended.then((result) => ({ ...result, rows: result.stdout.match(/.+/g)?.map((line) => JSON.parse(line)) })),
  };
}

async function visitAndJudge() {
  await functions.dispatch.invoke();
  await pumpQueue();
  await pumpStream();
}

test("a sound stack passes, and keeps nothing of the canary", async () => {
  await startAfresh();
  const { waitsFor, ended } = startDoctor("--stack", STACK);
  await waitsFor("dispatch");
  await visitAndJudge();
  await waitsFor("notify");
  await pumpStream();
  await sweep();
  const { status, rows } = await ended;
  expect([status, outcomesOf(rows)]).toEqual([0, ALL_PASS]);
  expect(rows.filter(({ seconds }) => seconds >= 0)).toHaveLength(STAGE_NAMES.length);
  expect((await heard()).map(({ MessageAttributes }) => MessageAttributes.kind.Value)).toEqual(["test"]);
  expect(await leftOfCanaries()).toEqual([]);
  expect(state.log).not.toContain('"level":"ERROR"');
});

test("Ctrl-C takes the canary away, and its message then does nothing", async () => {
  await startAfresh();
  const { cli, waitsFor, ended } = startDoctor("--stack", STACK);
  await waitsFor("dispatch");
  await functions.dispatch.invoke();
  await waitsFor("the queue");
  cli.interrupt();
  const { status, rows } = await ended;
  expect([status, ...outcomesOf(rows).slice(0, 2)]).toEqual([2, "schedule pass", "queue unchecked"]);
  expect([await pumpQueue(), await leftOfCanaries()]).toEqual([[], []]);
});

test("a server's job follows the canary, which curators and backups never see", async () => {
  await startAfresh();
  const { token } = await createStackToken<{ token: string }>(STACK, { role: "admin" });
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const api = async (method: string, path: string) =>
    JSON.parse((await functions.api.invoke(gatewayEvent(method, `/v1${path}`, { headers }))).body);
  const { pathname } = new URL((await api("POST", "/sign-in-links")).url);
  const signedIn = await functions.api.invoke(gatewayEvent("POST", pathname, { headers: { origin: PUBLIC_URL } }));
  const cookies = signedIn.cookies.map((cookie) => cookie.split(";")[0]);
  const screen = async () => (await functions.api.invoke(gatewayEvent("GET", "/admin/doctor", { cookies }))).body;
  function nextLook() {
    state.aheadMs += MINUTE_MS;
    return functions.jobs.invoke();
  }

  const { waitsFor, ended } = startDoctor("--server", front.origin, "--token", token);
  await waitsFor("dispatch");
  await stack.settle();
  expect(await screen()).toMatch(/Stop it.*<progress.*Waiting for dispatch/s);
  await visitAndJudge();
  expect([(await api("GET", "/collections")).items, (await api("GET", "/incidents")).items]).toEqual([[], []]);
  const copied = vi.fn();
  await collect(backUp(ports, copied));
  const others = (await ports.table.scan()).items.filter(({ pk }) => !pk.includes("canary"));
  expect(await leftOfCanaries()).not.toEqual([]);
  expect(copied.mock.lastCall[0].blobs).toBe(0);
  expect(copied.mock.lastCall[0].rows).toBeLessThanOrEqual(others.length);
  await nextLook();
  await pumpStream();
  await sweep();
  await nextLook();
  const { status, rows } = await ended;
  expect([status, outcomesOf(rows), await leftOfCanaries()]).toEqual([0, ALL_PASS, []]);
  expect((await screen()).match(/>Passed</g)).toHaveLength(ALL_PASS.length);

  await api("POST", "/doctor/canary");
  await stack.settle();
  state.aheadMs += 11 * MINUTE_MS;
  const stuck = await api("GET", "/doctor/canary");
  expect([stuck.isUnderWay, stuck.items[0].detail]).toEqual([false, expect.stringContaining("no job is being run")]);
  expect(await inspectJobs(ports)).toMatchObject({ outcome: "fail" });
  await api("DELETE", "/doctor/canary");
  expect(await leftOfCanaries()).toEqual([]);
});

/** Sends a canary, and lets the first `steps` of the stack's triggers fire. */
async function findingsAfter(steps: number) {
  await startAfresh();
  let seen = { findings: [], following: await sendCanary(ports, newCanaryId(), readers.origin) };
  for (const step of [() => functions.dispatch.invoke(), pumpQueue, pumpStream, pumpStream].slice(0, steps)) {
    await step();
    if (seen.following) seen = await lookAtCanary(ports, seen.following);
  }
  state.aheadMs += 8 * MINUTE_MS;
  return (seen.following ? await lookAtCanary(ports, seen.following) : seen).findings;
}

test.each([
  { stage: "schedule", steps: 0, says: "7 minutes in vain for dispatch" },
  { stage: "queue", steps: 1, says: "in vain for the queue" },
  { stage: "s3", steps: 2, refused: ["fetch", "s3"], says: "Not for you" },
  { stage: "stream", steps: 2, says: "in vain for the table's stream" },
  { stage: "analyze", steps: 3, refused: ["analyze", "s3"], says: "Not for you" },
  { stage: "notify", steps: 3, says: "in vain for notify" },
  { stage: "notify", steps: 4, refused: ["notify", "sns"], says: "SNS failed" },
  { stage: "sweep", steps: 4, says: "in vain for the sweep" },
])("$stage is named, with $says", async ({ stage, steps, refused, says }) => {
  if (refused) meddle(refusing(refused[0], refused[1]));
  const findings = await findingsAfter(steps);
  const place = STAGE_NAMES.indexOf(stage);
  expect(findings.map(({ outcome }) => outcome)).toEqual(
    STAGE_NAMES.map((_, at) => (at < place ? "pass" : at === place ? "fail" : "unchecked")),
  );
  expect(findings[place]).toMatchObject({ detail: expect.stringContaining(says), remedy: expect.stringMatching(/./) });
});

test("fetch is named when the page is refused, and a canary that is left alerts nobody and is removed", async () => {
  isPageDown = true;
  const findings = await findingsAfter(3);
  expect(findings[2]).toMatchObject({ check: "fetch", outcome: "fail", detail: expect.stringContaining("403") });
  await sweep(HOUR_MS);
  await functions.jobs.invoke();
  expect([await heard(), await leftOfCanaries()]).toEqual([[], []]);
});

function subscribed(topicArn: string, members: Record<string, string>): Meddler {
  const listed = Object.entries(members).map(
    ([endpoint, arn]) => `<member><Endpoint>${endpoint}</Endpoint><SubscriptionArn>${arn}</SubscriptionArn></member>`,
  );
  const body = `<R><ListSubscriptionsByTopicResult><Subscriptions>${listed.join("")}</Subscriptions></ListSubscriptionsByTopicResult></R>`;
  return ({ input }) => (input.TopicArn === topicArn ? { status: 200, body } : undefined);
}

async function faultsOf(changed = {}) {
  const faults = (await inspectAccount({ ...deployment, ...changed })).filter(({ outcome }) => outcome !== "pass");
  return faults.map(({ check, outcome, detail, remedy }) => `${check} ${outcome}: ${detail} ${remedy}`).join("\n");
}

test.each([
  { says: /^concurrency fail.*run 9 .*needs 10.*Service Quotas.*$/, broken: quota(9) },
  { says: /^concurrency fail.*needs 16.*6 to render.*$/, changed: { hasRender: true } },
  { says: /^concurrency fail.*needs 32.*$/, changed: { fetchers: 25 } },
  { says: /^concurrency unchecked.*lambda:GetAccountSettings.*$/, broken: at("-settings", jsonError("AccessDenied")) },
  { says: /^ses-sandbox fail.*production access.*$/, broken: sesAccount(false) },
  { says: /^ses-sandbox fail.*stopped.*$/, broken: sesAccount(true, false) },
  { says: /^ses-sender fail.*DNS records.*$/, broken: identity("example.org", false) },
  { says: /^ses-sender fail.*create-email-identity.*$/, broken: noIdentity },
  { says: /^mail warn.*mailFrom.*$/, changed: { mailFrom: undefined } },
  { says: /^mail unchecked.*GetSecretValue.*$/, changed: { secretArn: "absent" } },
  {
    says: /^alerts-topic fail.*not confirmed.*$/,
    broken: subscribed(outputs.Alerts, { [ADMIN]: "PendingConfirmation" }),
  },
  {
    says: /^alerts-topic fail.*been ended.*sns subscribe.*$/,
    broken: subscribed(outputs.Alerts, { [ADMIN]: "Deleted" }),
  },
  { says: /^alarms-topic fail.*expired.*$/, broken: subscribed(deployment.alarmsTopic, {}) },
  { says: /^alarms-topic warn.*Another.*$/, broken: subscribed(deployment.alarmsTopic, { pager: "arn:aws:sns" }) },
  { says: /^alarms fail: Deleted: Gone\..*$/, changed: { alarms: [...deployment.alarms, "Gone"] } },
])("the account's one finding is $says", async ({ says, broken, changed }) => {
  if (broken) meddle(broken);
  expect(await faultsOf(changed)).toMatch(says);
});

test.each(["DeadVisits", "DeadWakeUps"])("a dead letter in %s fails", async (name) => {
  onTestFinished(async () => void (await takeMessages(outputs[name])));
  await newSqs().sendMessage({ QueueUrl: outputs[name], MessageBody: "poison" });
  expect(await faultsOf()).toMatch(new RegExp(`^dead-letters fail.*1 in ${name}.*redrive --stack ${STACK}`));
});

test("an alarm that is on fails, unless it only awaits a new stack's first data", async () => {
  const setOff = (name: string) =>
    cloudWatch.setAlarmState({ AlarmName: alarmNamed(name), StateValue: "ALARM", StateReason: "A test" });
  await setOff("NoSweep");
  expect(await faultsOf()).toMatch(/^alarms warn: On: NoSweep\./);
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2 * HOUR_MS);
  expect(await faultsOf().finally(() => later.mockRestore())).toMatch(/^alarms fail: On: NoSweep\./);
  await setOff("QueueAge");
  expect(await faultsOf()).toMatch(/^alarms fail.*QueueAge.* in docs\/administrators\/runbook.md/);
});
