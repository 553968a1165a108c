// The template in moto and the bundled handlers, from the API to a message read back. The tests run in order.
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { SESv2 } from "@aws-sdk/client-sesv2";
import PostalMime from "postal-mime";
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { createStackToken, openStack, redriveStack } from "../../lib/adapters/aws/stack.ts";
import { OPERATOR } from "../../lib/app/access.ts";
import { storeBatch } from "../../lib/app/batches/record.ts";
import { batchJob } from "../../lib/app/batches/run.ts";
import { startJob } from "../../lib/app/jobs/job.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { QUEUE_LIMITS } from "../../lib/ports/queue.ts";
import { noteRemoval } from "../../lib/store/catalogue/notes.ts";
import { addLinks } from "../../lib/store/links.ts";
import { pdfOf } from "../page/reading.ts";
import { OFFLINE, testCli } from "../support/cli.ts";
import { citedIn } from "../support/guides.ts";
import { newsOn } from "../support/news.ts";
import { testPorts } from "../support/ports.ts";
import { html, json, reply, startSite } from "../support/server.ts";
import { resourcesOf } from "../support/stack.ts";
import { deploy, PUBLIC_URL, STACK } from "./support/deployment.ts";
import { driver, gatewayEvent, withoutDelays } from "./support/drive.ts";
import { answering, failingPartOfBatches, jsonError, type Meddler, startGateway } from "./support/gateway.ts";
import { decide } from "./support/permissions.ts";
import { listenTo, newSqs } from "./support/readers.ts";

const PARKED = html(
  "This domain is for sale",
  "<h1>This domain is for sale</h1><p>Buy this domain. Make an offer.</p>",
);
const { log } = testPorts();

const gateway = await startGateway();
afterAll(gateway.stop);

await new SESv2().createEmailIdentity({ EmailIdentity: "links@example.org" });
const SecretString = JSON.stringify({ LINKDRIFT_CONTACT: "https://example.org/from-the-secret" });
const stack = await deploy(gateway, {
  adminEmail: "admin@example.org",
  mailFrom: "links@example.org",
  secretArn: (await new SecretsManager().createSecret({ Name: "linkdrift", SecretString })).ARN,
  ...Object.fromEntries(Object.entries(OFFLINE).filter(([name]) => !name.endsWith("_KEY"))),
  LINKDRIFT_ALLOW_PRIVATE: "loopback",
  LINKDRIFT_HOST_DELAY: "0",
});
const { functions, outputs } = stack;
gateway.meddlers.unshift(withoutDelays);
const heard = await listenTo(outputs.Alerts);
let token = "";
const calm = driver(stack);

beforeEach(async () => {
  stack.stream = await stack.openStream();
  ({ token } = await createStackToken<{ token: string }>(STACK, { role: "admin" }));
});

afterEach(async () => {
  await stack.settle();
  await stack.emptyTable();
  expect(await stack.forbiddenCalls()).toEqual([]);
});

function meddle(...meddlers: Meddler[]) {
  const before = gateway.meddlers;
  gateway.meddlers = [withoutDelays, ...meddlers, ...before];
  const stop = () => {
    gateway.meddlers = before;
  };
  onTestFinished(stop);
  return stop;
}

async function api(method: string, path: string, body?: object) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await functions.api.invoke(
    gatewayEvent(method, `/v1${path}`, { headers, body: JSON.stringify(body) }),
  );
  expect(response.statusCode, response.body).toBeLessThan(300);
  return JSON.parse(response.body);
}

async function collect(name: string, urls: string[]) {
  const { id } = await api("POST", "/collections", { name });
  const { items } = await api("POST", `/collections/${id}/resources`, { urls });
  return { id, ids: items.map((item) => item.id) };
}

const visitsOf = async (id: string) => (await api("GET", `/resources/${id}/visits`)).items.reverse();
const mailsTo = async (address: string) =>
  (await Promise.all((await gateway.mails()).map((raw) => PostalMime.parse(raw)))).filter(
    ({ to }) => to?.[0]?.address === address,
  );

/** A page changes, stays, and is parked, which a visit an hour later confirms. Answers with what came of it. */
async function parkOne(name: string, { round, sweep }: typeof calm) {
  const site = await startSite({ "/news": newsOn(0) });
  // Messages are not delayed here, so on one host a visit would be put off whenever the other took a few seconds.
  const other = await startSite({ "/still": newsOn(50) }, { address: "127.0.0.2" });
  const { id, ids } = await collect(name, [`${site.origin}/news`, `${other.origin}/still`]);
  await api("POST", `/collections/${id}/subscriptions`, { target: `${name}@example.org` });
  const givenUp = await round(MINUTE_MS);
  site.routes["/news"] = newsOn(1);
  givenUp.push(...(await round(DAY_MS)), ...(await round(DAY_MS)));
  site.routes["/news"] = PARKED;
  givenUp.push(...(await round(DAY_MS)), ...(await round(HOUR_MS)));
  await Promise.all([sweep(20 * MINUTE_MS), sweep()]);
  await sweep(20 * MINUTE_MS);

  const { table } = await openStack(STACK, log);
  const { items: rows } = await table.query({ pk: `r#${ids[0]}` });
  return {
    site,
    givenUp,
    outcome: {
      visits: (await visitsOf(ids[0])).map(({ condition, verdict, alert }) => [condition, verdict, alert].join()),
      // Each commit is one step, and the model names the commit that last moved it.
      commits: rows.find(({ sk }) => sk === "head")?.revision,
      model: rows.find(({ sk }) => sk === "model")?.revision,
      incidents: (await api("GET", `/incidents?collection=${id}`)).items.map(({ problem }) => problem),
      published: (await heard()).filter(({ MessageAttributes }) => MessageAttributes.kind.Value === "alert"),
      mails: (await mailsTo(`${name}@example.org`)).filter(({ text }) => text?.includes("/incidents/")),
    },
  };
}

const oneAlert = (name: string, origin: string) => ({
  visits: [
    "ok,first-visit,false",
    "ok,normal-change,false",
    "ok,no-change,false",
    "parked,abnormal-content,false",
    "parked,abnormal-content,true",
  ],
  commits: 5,
  model: 2,
  incidents: ["parked"],
  published: [
    { Message: expect.stringContaining(`${origin}/news`), MessageAttributes: { collection: { Value: name } } },
  ],
  mails: [{ from: { address: "links@example.org" }, text: expect.stringContaining(`${PUBLIC_URL}/incidents/`) }],
});

test("a link goes from the API through every stage to SNS and SES", async () => {
  const { site, givenUp, outcome } = await parkOne("calm", calm);
  expect(outcome).toMatchObject(oneAlert("calm", site.origin));
  expect(givenUp).toEqual([]);
  expect(site.requests[0].headers["user-agent"]).toContain("from-the-secret");
  expect(stack.state.log).not.toContain('"level":"ERROR"');
});

test("messages doubled, reordered and poisoned, with throttling and partly failed batches, come to the same", async () => {
  let calls = 0;
  const throttling: Meddler = ({ service, caller }) =>
    service === "dynamodb" && caller !== "test" && ++calls % 13 === 0
      ? jsonError("ProvisionedThroughputExceededException")
      : undefined;
  // The SDK does not try this error again, so the record fails, at a different point in its work each time.
  const failuresLeft = new Map([
    ["fetch", 6],
    ["analyze", 6],
  ]);
  let [writes, failuresInRound] = [0, 0];
  const crashing: Meddler = ({ caller, operation }) => {
    const left = failuresLeft.get(caller) ?? 0;
    if (left === 0 || !/Put|Update|Transact/.test(operation) || ++writes % 4 !== 0) return undefined;
    // They may all fall on one message, which must have a try left.
    if (caller === "fetch" && ++failuresInRound >= QUEUE_LIMITS.tries) return undefined;
    failuresLeft.set(caller, left - 1);
    // On AWS minutes pass before a message comes again, so a host's lease that was not given back has run out by then.
    if (caller === "fetch") stack.state.aheadMs += MINUTE_MS;
    return jsonError("AccessDeniedException");
  };
  meddle(throttling, crashing, failingPartOfBatches);

  const stormy = driver(stack, (items) => [...items, ...items].reverse());
  async function round(laterMs?: number) {
    failuresInRound = 0;
    await newSqs().sendMessage({ QueueUrl: outputs.Queue, MessageBody: "poison" });
    return stormy.round(laterMs);
  }
  const { site, givenUp, outcome } = await parkOne("stormy", { ...stormy, round });
  expect(outcome).toMatchObject(oneAlert("stormy", site.origin));
  expect(new Set(givenUp)).toEqual(new Set(["poison"]));
  expect([...failuresLeft.values()].every((left) => left < 6)).toBe(true);
});

test("dead letters of both kinds are redriven", async () => {
  const site = await startSite({ "/": newsOn(0) });
  const { ids } = await collect("redriven", [site.origin]);
  const denying = (name: string) =>
    meddle(({ caller, service }) =>
      caller === name && service === "dynamodb" ? jsonError("AccessDeniedException") : undefined,
    );

  const allowFetch = denying("fetch");
  const [MessageBody] = await calm.round(MINUTE_MS);
  allowFetch();
  await newSqs().sendMessage({ QueueUrl: outputs.DeadVisits, MessageBody });
  expect(await api("POST", "/queue/redrive")).toEqual({ messages: 1 });
  await calm.pumpQueue();

  const allowAnalyze = denying("analyze");
  const [{ dynamodb }] = await calm.pumpStream();
  allowAnalyze();
  expect(await visitsOf(ids[0])).toMatchObject([{ verdict: null }]);
  const { shardId, arn: streamArn } = stack.stream;
  const pointer = {
    requestContext: { functionArn: functions.analyze.FunctionArn },
    DDBStreamBatchInfo: {
      shardId,
      streamArn,
      startSequenceNumber: dynamodb.SequenceNumber,
      endSequenceNumber: dynamodb.SequenceNumber,
    },
  };
  await newSqs().sendMessage({ QueueUrl: outputs.DeadWakeUps, MessageBody: JSON.stringify(pointer) });
  expect(await redriveStack(STACK, log)).toEqual({ visits: 0, wakeUps: 1, expired: 0 });
  expect(await visitsOf(ids[0])).toMatchObject([{ verdict: "first-visit" }]);
});

test("check now reads a PDF, and a host that allows no copies keeps none", async () => {
  const pdf = pdfOf("BT /F 12 Tf 20 800 Td (The tower clock was wound weekly.) Tj ET", { title: "Clocks" });
  const site = await startSite({ "/": reply(pdf, { type: "application/pdf" }) });
  const { ids } = await collect("papers", [site.origin]);
  await api("PUT", "/host-rules/127.0.0.1", { keepNoCopies: true });
  stack.state.aheadMs += HOUR_MS;
  await api("POST", `/resources/${ids[0]}/check`);
  expect([await calm.pumpQueue(), await calm.pumpStream()]).toEqual([[], []]);
  expect(await visitsOf(ids[0])).toMatchObject([{ title: "Clocks", verdict: "first-visit", hasSnapshot: false }]);
  expect((await (await openStack(STACK, log)).blobs.list("scratch/fleeting/")).items).toEqual([]);
});

test("a batch of check now that outlasts its request is finished by the jobs function", async () => {
  const site = await startSite({ "/": newsOn(0) });
  const { id: collectionId, ids } = await collect("checked", [site.origin]);
  const home = await openStack(STACK, log);
  const batch = await storeBatch(home, { action: "check", by: "Ann" }, [{ id: ids[0], collectionId }]);
  await startJob({ home, actor: OPERATOR }, batchJob, { batchId: batch.id });
  await functions.jobs.invoke();
  await calm.pumpQueue();
  expect(await visitsOf(ids[0])).toHaveLength(1);
});

test("an upload is imported by a job, and exported by another", async () => {
  const { id } = await collect("imported", ["http://127.0.0.1:1/0"]);
  await api("PATCH", `/collections/${id}`, { paused: true });
  const body = Array.from({ length: 3 }, (_, n) => `http://127.0.0.1:1/${n}\n`).join("");
  const { upload, url } = await api("POST", `/collections/${id}/uploads`, { sizeBytes: body.length });
  await fetch(url, { method: "PUT", body: Buffer.from(body) });
  const started = await api("POST", `/collections/${id}/imports`, { upload });
  expect(await stack.settle()).toBe(1);
  expect(await api("GET", `/jobs/${started.id}`)).toMatchObject({ result: { added: 2, duplicate: 1 } });

  const exported = await api("POST", `/collections/${id}/exports`, { content: "report", format: "csv" });
  await stack.settle();
  const download = await api("GET", `/jobs/${exported.id}/download`);
  expect(await (await fetch(download.url)).text()).toContain("http://127.0.0.1:1/2");
});

test("a replacement reaches the guide's owner, its readers through their own function, and the report", async () => {
  const site = await startSite({ "/new": newsOn(0) });
  const [old, moved] = [`${site.origin}/old`, `${site.origin}/new`];
  const { id } = await api("POST", "/collections", { name: "owned" });
  const ports = { ...testPorts(), ...(await openStack(STACK, log)) };
  const [link] = await addLinks(ports, id, [citedIn("Maps", "ann@example.org", old)]);
  await api("PATCH", `/resources/${link.id}`, { url: moved });
  await api("PUT", `/collections/${id}/owner-digests`, { digest: "daily" });
  const { url } = await api("PUT", `/collections/${id}/readers-script`, { enabled: true });
  await api("POST", `/collections/${id}/report`, {});
  await stack.settle();
  await calm.sweep(MINUTE_MS);

  const [{ text }] = await mailsTo("ann@example.org");
  const worklist = await functions.api.invoke(gatewayEvent("GET", text.match(/\/worklist\/\S+/)[0]));
  expect(worklist.body).toContain(moved);
  expect((await api("GET", `/collections/${id}/report/file`)).html).toContain("ann@example.org");
  const headers = { "accept-encoding": "gzip" };
  const fetchScript = () => functions.published.invoke(gatewayEvent("GET", new URL(url).pathname, { headers }));
  const { body, isBase64Encoded } = await fetchScript();
  expect([isBase64Encoded, `${gunzipSync(Buffer.from(body, "base64"))}`]).toEqual([
    true,
    expect.stringContaining(moved),
  ]);
  await api("PUT", `/collections/${id}/readers-script`, { enabled: false });
  expect((await fetchScript()).statusCode).toBe(404);
});

test("the sweep folds notes into a catalogue, which goes with its collection", async () => {
  const { id } = await collect("folded", ["http://127.0.0.1:1/"]);
  const { table, blobs } = await openStack(STACK, log);
  await table.putMany(
    Array.from(
      { length: 100 },
      (_, n) => noteRemoval({ id: `gone${n}`, collectionId: id, url: "http://127.0.0.1:1/gone" }).put,
    ),
  );
  await calm.sweep();
  expect((await blobs.list(`collections/${id}/catalogue/`)).items).toHaveLength(2);
  expect((await api("GET", `/collections/${id}/resources`)).items).toHaveLength(1);
  await api("DELETE", `/collections/${id}`);
  await stack.settle();
  expect((await blobs.list(`collections/${id}/`)).items).toEqual([]);
});

test("a webhook is sent from the notify function's own role", async () => {
  const site = await startSite({ "/hook": json({}), "/": PARKED });
  const { id } = await collect("hooked", [site.origin]);
  await api("POST", `/collections/${id}/subscriptions`, { target: `${site.origin}/hook` });
  await calm.round(MINUTE_MS);
  await calm.round(HOUR_MS);
  await calm.sweep(2 * DAY_MS);
  expect(site.requests.filter(({ url }) => url === "/hook")).toMatchObject([
    { body: expect.stringContaining("parked") },
  ]);
});

test("a backup goes from a laptop to the stack, is carried on with there, and comes back", async () => {
  const site = await startSite({ "/": newsOn(0) });
  const [laptop, otherLaptop] = [testCli(), testCli()];
  await laptop.run("add", "Travelling", site.origin);
  await laptop.run("run");
  await stack.emptyTable();
  stack.stream = await stack.openStream();

  const [out, back] = ["out.gz", "back.gz"].map((name) => join(laptop.dataDir, "..", name));
  for (const args of [
    ["backup", out],
    ["restore", out, "--stack", STACK],
  ])
    expect(await laptop.run(...args)).toMatchObject({ status: 0 });
  site.routes["/"] = newsOn(1);
  expect(await calm.round(2 * DAY_MS)).toEqual([]);
  for (const args of [
    ["backup", back, "--stack", STACK],
    ["restore", back],
  ])
    expect(await otherLaptop.run(...args)).toMatchObject({ status: 0 });
  expect((await otherLaptop.run("status", "Travelling")).rows).toMatchObject([{ visits: 2, verdict: "normal-change" }]);
});

test("the console signs someone in, with its redirects and cookies", async () => {
  const { pathname, search, searchParams } = new URL((await api("POST", "/sign-in-links", {})).url);
  const headers = { origin: PUBLIC_URL, "content-type": "application/x-www-form-urlencoded" };
  const signedIn = await functions.api.invoke(
    gatewayEvent("POST", pathname + search, { headers, body: `${searchParams}` }),
  );
  expect(signedIn).toMatchObject({
    statusCode: 303,
    cookies: expect.arrayContaining([expect.stringContaining("Secure")]),
  });
  const cookies = signedIn.cookies.map((cookie) => cookie.split(";")[0]);
  const page = await functions.api.invoke(gatewayEvent("GET", "/admin/people", { cookies }));
  expect(page).toMatchObject({ statusCode: 200, body: expect.stringContaining("admin@example.org") });
});

test("the token function refuses bad input, and an unknown stack is named", async () => {
  await expect(createStackToken(STACK, { role: "king" })).rejects.toMatchObject({ kind: "invalid" });
  await expect(createStackToken("Other", { role: "admin" })).rejects.toThrow("Could not read the stack Other");
});

test("behind a WAF, only a request with CloudFront's header is answered", async () => {
  const { ARN } = await new SecretsManager().createSecret({ Name: "origin", SecretString: "from-cloudfront" });
  const invoke = stack.runner(
    "api",
    29,
    { ...functions.api.environment, LINKDRIFT_AWS_ORIGIN_SECRET: ARN },
    "behind-waf",
  );
  const statusWith = async (headers: object) =>
    (await invoke(gatewayEvent("GET", "/v1/me", { headers: { authorization: `Bearer ${token}`, ...headers } })))
      .statusCode;
  expect([await statusWith({}), await statusWith({ "x-linkdrift-origin": "guess" })]).toEqual([403, 403]);
  expect(
    await statusWith({ "x-linkdrift-origin": "from-cloudfront", "x-forwarded-for": "203.0.113.9, 198.51.100.7" }),
  ).toBe(200);
  await expect.poll(() => stack.state.log).toContain('"ip":"198.51.100.7"');
});

test("a sweep counts only the confirmed subscribers", async () => {
  const member = (arn: string) => `<member><SubscriptionArn>${arn}</SubscriptionArn></member>`;
  const listed = ["PendingConfirmation", "Deleted"].map(member).join("");
  const body = `<R><ListSubscriptionsByTopicResult><Subscriptions>${listed}</Subscriptions></ListSubscriptionsByTopicResult></R>`;
  meddle(answering("ListSubscriptionsByTopic", 1, { status: 200, body }));
  const counts = () => [...stack.state.log.matchAll(/"ConfirmedSubscribers":(\d+)/g)].map(([, count]) => count);
  await calm.sweep();
  await calm.sweep();
  // moto skips the template's subscriptions, so the test's own queue is the only subscriber.
  await expect.poll(() => counts().slice(-2)).toEqual(["0", "1"]);
});

test("the logs hold the metrics that the alarms watch and the audit trail, and no token", async () => {
  await functions.api.invoke(gatewayEvent("GET", `/unsubscribe/${token}`));
  await expect.poll(() => stack.state.log).toContain("GET /unsubscribe/*");
  const lines = stack.state.log.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
  const watching = resourcesOf(stack.template, "CloudWatch::Alarm").filter(
    (it) => it.Properties.Namespace === "linkdrift",
  );
  expect(watching).toHaveLength(3);
  for (const { Namespace, MetricName, Dimensions } of watching.map(({ Properties }) => Properties))
    expect(lines.find((line) => line._aws && MetricName in line)).toMatchObject({
      _aws: { CloudWatchMetrics: [{ Namespace, Dimensions: [[Dimensions[0].Name]], Metrics: [{ Name: MetricName }] }] },
      [Dimensions[0].Name]: Dimensions[0].Value,
    });
  expect(lines).toContainEqual(expect.objectContaining({ audit: true, message: "POST /tokens" }));
  expect(stack.state.log).not.toContain(token.slice(-43));
});

test("every function has been run, so every role has been checked", async () => {
  const callers = new Set(gateway.calls.map(({ caller }) => caller));
  expect(Object.keys(functions).filter((name) => !callers.has(name))).toEqual([]);
  const strayCall = {
    caller: "fetch",
    service: "sqs",
    operation: "SendMessageBatch",
    path: "/",
    input: { QueueUrl: outputs.Queue },
  };
  gateway.calls.push(strayCall);
  expect(await stack.forbiddenCalls()).toEqual([expect.stringContaining("fetch: sqs:SendMessage on")]);
  gateway.calls.pop();
});

test.each([
  { caller: "fetch", action: "s3:PutObject", key: "resources/a", context: {}, is: "Allowed" },
  { caller: "fetch", action: "s3:GetObject", key: "resources/a", context: {}, is: "ImplicitlyDenied" },
  { caller: "notify", action: "s3:GetObject", key: "scratch/fleeting/a", context: {}, is: "Allowed" },
  { caller: "analyze", action: "s3:PutObject", key: "collections/a", context: {}, is: "ImplicitlyDenied" },
  {
    caller: "api",
    action: "s3:GetObject",
    key: "a",
    context: { "aws:SecureTransport": "false" },
    is: "ExplicitlyDenied",
  },
])("$action on $key by $caller is $is", async ({ caller, action, key, context, is }) => {
  const need = { action, resource: `arn:aws:s3:::${outputs.Bucket}/${key}`, context };
  expect(await decide(caller, need, functions[caller].policies)).toBe(is);
});
