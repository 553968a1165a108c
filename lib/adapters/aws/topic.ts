import { PublishCommand, paginateListSubscriptionsByTopic, SNSClient } from "@aws-sdk/client-sns";
import type { Topic } from "../../ports/mail.ts";
import { collect } from "../../ports/many.ts";
import { CLIENT_CONFIG, calling } from "./calls.ts";

// SNS allows under 100 characters, and 256 KiB for the text and attributes together.
const SUBJECT_BYTES = 99;
const TEXT_BYTES = 240 * 1024;
const ATTRIBUTE_BYTES = 1024;

function cut(text: string, mostBytes: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= mostBytes) return bytes.toString();
  // A streaming decoder holds back a character that the cut went through.
  return `${new TextDecoder().decode(bytes.subarray(0, mostBytes - 3), { stream: true })}...`;
}

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

export function snsTopic(TopicArn: string): Topic {
  const client = new SNSClient(CLIENT_CONFIG);
  return {
    async publish({ subject, text, attributes }) {
      const filled = Object.entries(attributes).filter(([, value]) => oneLine(value) !== "");
      const command = new PublishCommand({
        TopicArn,
        Subject: cut(oneLine(subject), SUBJECT_BYTES) || undefined,
        Message: cut(text || subject, TEXT_BYTES),
        MessageAttributes: Object.fromEntries(
          filled.map(([name, value]) => [
            name,
            { DataType: "String", StringValue: cut(oneLine(value), ATTRIBUTE_BYTES) },
          ]),
        ),
      });
      await calling("SNS", client.send(command));
    },
  };
}

export type TopicSubscription = Readonly<{ endpoint: string; isConfirmed: boolean; isPending: boolean }>;

/** SNS puts a word in place of the ARN of a subscription that is not confirmed, or has been ended from a mail. */
export async function subscriptionsOf(TopicArn: string): Promise<TopicSubscription[]> {
  const pages = paginateListSubscriptionsByTopic({ client: new SNSClient(CLIENT_CONFIG) }, { TopicArn });
  return (await calling("SNS", collect(pages)))
    .flatMap(({ Subscriptions = [] }) => Subscriptions)
    .map(({ Endpoint = "", SubscriptionArn = "" }) => ({
      endpoint: Endpoint,
      isConfirmed: SubscriptionArn.startsWith("arn:"),
      isPending: SubscriptionArn === "PendingConfirmation",
    }));
}
