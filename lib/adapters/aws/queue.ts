import {
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  SendMessageBatchCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import { SECOND_MS } from "../../ports/clock.ts";
import { chunks, mapLimited } from "../../ports/many.ts";
import type { Queue } from "../../ports/queue.ts";
import { checkMessages } from "../limits.ts";
import { CALLS_AT_ONCE, CLIENT_CONFIG, calling, unavailable, untilNoneLeft } from "./calls.ts";

const SERVICE = "SQS";
const MESSAGES_PER_BATCH = 10;

/** By default the SDK sends to the host in the queue's address, and ignores the configured endpoint. */
const newClient = (): SQSClient => new SQSClient({ ...CLIENT_CONFIG, useQueueUrlAsEndpoint: false });

/** Hands a queue's messages to `handle`, deleting each batch once it is handled. Answers with how many there were. */
export async function drain(QueueUrl: string, handle: (bodies: string[]) => Promise<void>): Promise<number> {
  const client = newClient();
  // Without a wait, SQS asks only some of its servers and may answer "empty" wrongly.
  const receive = { QueueUrl, MaxNumberOfMessages: MESSAGES_PER_BATCH, WaitTimeSeconds: 1 };
  for (let count = 0; ; ) {
    const { Messages = [] } = await calling(SERVICE, client.send(new ReceiveMessageCommand(receive)));
    if (Messages.length === 0) return count;
    await handle(Messages.map(({ Body = "" }) => Body));
    const receipts = Messages.map(({ ReceiptHandle }, at) => ({ Id: String(at), ReceiptHandle }));
    await untilNoneLeft(SERVICE, receipts, async (Entries) => {
      const { Failed = [] } = await calling(SERVICE, client.send(new DeleteMessageBatchCommand({ QueueUrl, Entries })));
      return Entries.filter(({ Id }) => Failed.some((failure) => failure.Id === Id));
    });
    count += Messages.length;
  }
}

/** Those that wait, and those that someone is reading. SQS gives an estimate. */
export async function countMessages(QueueUrl: string): Promise<number> {
  const AttributeNames = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"] as const;
  const command = new GetQueueAttributesCommand({ QueueUrl, AttributeNames: [...AttributeNames] });
  const { Attributes } = await calling(SERVICE, newClient().send(command));
  return AttributeNames.reduce((sum, name) => sum + Number(Attributes?.[name]), 0);
}

export function sqsQueue(QueueUrl: string, deadLettersUrl: string): Queue {
  const client = newClient();

  async function send(messages: Parameters<Queue["send"]>[0]): Promise<void> {
    checkMessages(messages);
    const entries = messages.map(({ body, delayMs = 0 }, at) => ({
      Id: String(at),
      MessageBody: body,
      DelaySeconds: Math.max(0, Math.ceil(delayMs / SECOND_MS)),
    }));
    await mapLimited(chunks(entries, MESSAGES_PER_BATCH), CALLS_AT_ONCE, (batch) =>
      untilNoneLeft(SERVICE, batch, async (Entries) => {
        const { Failed = [] } = await calling(SERVICE, client.send(new SendMessageBatchCommand({ QueueUrl, Entries })));
        const ours = Failed.find(({ SenderFault }) => SenderFault);
        if (ours) throw unavailable(SERVICE, new Error(`${ours.Code}: ${ours.Message}`));
        return Entries.filter(({ Id }) => Failed.some((failure) => failure.Id === Id));
      }),
    );
  }

  return { send, redrive: () => drain(deadLettersUrl, (bodies) => send(bodies.map((body) => ({ body })))) };
}
