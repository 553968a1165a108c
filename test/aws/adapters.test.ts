import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { S3 } from "@aws-sdk/client-s3";
import { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { SESv2 } from "@aws-sdk/client-sesv2";
import { SNS } from "@aws-sdk/client-sns";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { awsMail } from "../../lib/adapters/aws/mail.ts";
import { openAws } from "../../lib/adapters/aws/open.ts";
import { readSecretSettings } from "../../lib/adapters/aws/secrets.ts";
import { snsTopic } from "../../lib/adapters/aws/topic.ts";
import { StoreUnavailableError } from "../../lib/ports/errors.ts";
import { newId } from "../../lib/ports/ids.ts";
import { INDEXES, rowAbsent } from "../../lib/ports/table.ts";
import { blobsContract } from "../adapters/contracts/blobs.ts";
import { mailContract } from "../adapters/contracts/mail.ts";
import { queueContract } from "../adapters/contracts/queue.ts";
import { tableContract } from "../adapters/contracts/table.ts";
import { testPorts } from "../support/ports.ts";
import { answering, failingPartOfBatches, jsonError, startGateway } from "./support/gateway.ts";
import { listenTo, newSqs, streamReader, takeMessages } from "./support/readers.ts";

const gateway = await startGateway();
afterAll(gateway.stop);
const { ports, stream, queue, deadVisits } = await createStores();
const records = [];

async function createStores() {
  const keys = (index: string) => [
    { AttributeName: `${index}pk`, KeyType: "HASH" },
    { AttributeName: `${index}sk`, KeyType: "RANGE" },
  ];
  const { TableDescription } = await new DynamoDB().createTable({
    TableName: "table",
    BillingMode: "PAY_PER_REQUEST",
    KeySchema: keys(""),
    AttributeDefinitions: ["", ...INDEXES]
      .flatMap(keys)
      .map(({ AttributeName }) => ({ AttributeName, AttributeType: "S" })),
    GlobalSecondaryIndexes: INDEXES.map((index) => ({
      IndexName: `${index}-keys`,
      KeySchema: keys(index),
      Projection: { ProjectionType: "KEYS_ONLY" },
    })),
    StreamSpecification: { StreamEnabled: true, StreamViewType: "NEW_IMAGE" },
  });
  const stream = await streamReader(TableDescription.LatestStreamArn);
  await new S3().createBucket({ Bucket: "bucket" });
  const queue = (await newSqs().createQueue({ QueueName: "queue" })).QueueUrl;
  const deadVisits = (await newSqs().createQueue({ QueueName: "dead" })).QueueUrl;
  await new SESv2().createEmailIdentity({ EmailIdentity: "links@example.org" });
  const ports = openAws({ table: "table", bucket: "bucket", queue, deadVisits }, testPorts().log);
  return { ports, stream, queue, deadVisits };
}

afterEach(() => {
  gateway.meddlers = [];
});

const newKey = () => ({ pk: newId(), sk: "row" });

mailContract(async (from) => ({ mail: awsMail({ from }), last: async () => (await gateway.mails()).at(-1) }));

tableContract(() => ({
  table: ports.table,
  async woken(stage, pk) {
    records.push(...(await stream.next()));
    const inserted = records.filter(({ eventName }) => eventName === "INSERT").map(({ dynamodb }) => dynamodb.NewImage);
    return inserted.filter((row) => row.pk.S === pk && row.wakes?.S === stage).map((row) => row.sk.S);
  },
}));

blobsContract(() => ({
  blobs: ports.blobs,
  async request(request) {
    // S3 answers with the header that the address asks for. moto does not.
    const asked = new URL(request.url).searchParams.get("response-content-disposition") ?? "";
    const { body, status } = await fetch(request);
    return new Response(body, { status, headers: { "content-disposition": asked } });
  },
}));

queueContract(() => ({
  queue: ports.queue,
  take: () => takeMessages(queue),
  bury: async (MessageBody) => void (await newSqs().sendMessage({ QueueUrl: deadVisits, MessageBody })),
}));

describe("when AWS is in trouble", () => {
  test("batches that partly fail are finished, and nothing is sent twice", async () => {
    gateway.meddlers = [failingPartOfBatches];
    const rows = [newKey(), newKey(), newKey()];
    await ports.table.putMany(rows);
    expect(await ports.table.getMany(rows)).toEqual(rows);
    await ports.queue.send([{ body: "a" }, { body: "b" }]);
    expect((await takeMessages(queue)).sort()).toEqual(["a", "b"]);
  });

  const cancelled = (Code: string) =>
    jsonError("TransactionCanceledException", { CancellationReasons: [{ Code: "None" }, { Code }] });
  test.each([
    { name: "a throttled put", operation: "PutItem", reply: jsonError("ProvisionedThroughputExceededException") },
    { name: "a put that meets a transaction", operation: "PutItem", reply: jsonError("TransactionConflictException") },
    {
      name: "a transaction that meets another",
      operation: "TransactWriteItems",
      reply: cancelled("TransactionConflict"),
    },
    { name: "a throttled transaction", operation: "TransactWriteItems", reply: cancelled("ThrottlingError") },
  ])("$name is made again, and is no failed guard", async ({ operation, reply }) => {
    gateway.meddlers = [answering(operation, 1, reply)];
    const row = newKey();
    await (operation === "PutItem"
      ? ports.table.put(row, rowAbsent)
      : ports.table.transact([{ put: row, guard: rowAbsent }]));
    expect(await ports.table.get(row)).toEqual(row);
  });

  test("trouble that lasts is StoreUnavailableError", async () => {
    gateway.meddlers = [
      answering("TransactWriteItems", 99, cancelled("TransactionConflict")),
      answering("GetItem", 1, jsonError("AccessDeniedException")),
    ];
    await expect(ports.table.transact([{ put: newKey() }])).rejects.toThrow(StoreUnavailableError);
    await expect(ports.table.get(newKey())).rejects.toThrow("DynamoDB failed (AccessDeniedException)");
  });

  test("mail that SES rejects can be tried again while its sender is not verified", async () => {
    const letter = { id: "a", to: "curator@example.org", subject: "Parked", text: "It is parked." };
    await expect(awsMail({ from: "unverified@example.com" })?.send(letter)).rejects.toThrow(StoreUnavailableError);
  });
});

test("what DynamoDB cannot hold is brought to the nearest that it can", async () => {
  const key = newKey();
  await ports.table.put({ ...key, tiny: 1e-200, cut: "😀😀".slice(0, 3) });
  expect(await ports.table.get(key)).toEqual({ ...key, tiny: 0, cut: "😀\uFFFD" });
});

test("a signed upload binds its size, and no checksum", async () => {
  const { searchParams } = new URL(
    await ports.blobs.signedUrl("scratch/a", { method: "PUT", validForMs: 60_000, sizeBytes: 5 }),
  );
  expect(searchParams.get("X-Amz-SignedHeaders")).toBe("content-length;host");
  expect([...searchParams.keys()].join()).not.toMatch(/checksum/i);
});

test("a notice is cut to what SNS takes", async () => {
  const { TopicArn = "" } = await new SNS().createTopic({ Name: "alerts" });
  const heard = await listenTo(TopicArn);
  await snsTopic(TopicArn).publish({
    subject: `Two\r\nlines ${"é".repeat(99)}`,
    text: "x".repeat(300_000),
    attributes: { kind: "parked", collection: "" },
  });
  const [{ Subject, Message, MessageAttributes }] = await heard();
  expect(Subject).toBe(`Two lines ${"é".repeat(43)}...`);
  expect(Message).toHaveLength(240 * 1024);
  expect(MessageAttributes).toEqual({ kind: { Type: "String", Value: "parked" } });
});

test("secret settings are read, and a malformed secret is not quoted", async () => {
  const keep = async (SecretString: string) =>
    (await new SecretsManager().createSecret({ Name: newId(), SecretString })).ARN ?? "";
  expect(await readSecretSettings(await keep('{"LINKDRIFT_BRAVE_KEY":"k"}'))).toEqual({ LINKDRIFT_BRAVE_KEY: "k" });
  for (const malformed of ["hunter2", '{"SMTP_URL":"hunter2"}']) {
    const error = await readSecretSettings(await keep(malformed)).catch((error) => error);
    expect(error.message).toContain("must be a JSON object");
    expect(error.message).not.toContain("hunter2");
  }
});
