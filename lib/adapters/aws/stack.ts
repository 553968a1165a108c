// A deployment as its administrator reaches it: by the stack's name, with their own AWS credentials.
import { CloudFormationClient, DescribeStacksCommand } from "@aws-sdk/client-cloudformation";
import { messageOf, RefusalError, type RefusalKind } from "../../ports/errors.ts";
import type { Log, Ports } from "../../ports/ports.ts";
import { CLIENT_CONFIG } from "./calls.ts";
import { callFunction, environmentOf } from "./invoke.ts";
import { openAws } from "./open.ts";
import { redriveWakeUps } from "./redrive.ts";

/** What the token function answers. */
export type TokenReply<Token> = Readonly<{ created: Token } | { refused: { kind: RefusalKind; message: string } }>;

/** Looks up an output by its key, less the `Linkdrift` that they all start with. */
type Outputs = (name: string) => string;

async function readOutputs(StackName: string): Promise<Outputs> {
  const described = new CloudFormationClient(CLIENT_CONFIG).send(new DescribeStacksCommand({ StackName }));
  const { Stacks } = await described.catch((cause) => {
    const remedy = "Check its name, and that AWS_PROFILE and AWS_REGION point to its account and region.";
    throw new RefusalError("not-found", `Could not read the stack ${StackName} (${messageOf(cause)}). ${remedy}`, {
      cause,
    });
  });
  return (name) => {
    const value = Stacks?.[0]?.Outputs?.find(({ OutputKey }) => OutputKey === `Linkdrift${name}`)?.OutputValue;
    if (value) return value;
    throw new RefusalError(
      "invalid",
      `The stack ${StackName} has no output Linkdrift${name}. Name a linkdrift stack that has finished deploying.`,
    );
  };
}

const portsOf = (output: Outputs, log: Log): Ports =>
  openAws(
    { table: output("Table"), bucket: output("Bucket"), queue: output("Queue"), deadVisits: output("DeadVisits") },
    log,
  );

/** The stack's table, bucket and queue. It sends no mail. */
export const openStack = async (stackName: string, log: Log): Promise<Ports> =>
  portsOf(await readOutputs(stackName), log);

/** The same, with the variables of the API function, which is told all that the doctor needs. */
export async function openStackWithSettings(
  stackName: string,
  log: Log,
): Promise<{ ports: Ports; environment: Record<string, string> }> {
  const output = await readOutputs(stackName);
  return { ports: portsOf(output, log), environment: await environmentOf(output("ApiFunction")) };
}

/** `input` is that of the operation which creates a token, and so is the answer. */
export async function createStackToken<Token>(stackName: string, input: unknown): Promise<Token> {
  const output = await readOutputs(stackName);
  const reply = await callFunction<TokenReply<Token>>(output("TokenFunction"), input);
  if ("refused" in reply) throw new RefusalError(reply.refused.kind, reply.refused.message);
  return reply.created;
}

/** Empties both dead-letter queues. `expired` counts the batches of wake-ups that the stream no longer holds. */
export async function redriveStack(
  stackName: string,
  log: Log,
): Promise<{ visits: number; wakeUps: number; expired: number }> {
  const output = await readOutputs(stackName);
  return { visits: await portsOf(output, log).queue.redrive(), ...(await redriveWakeUps(output("DeadWakeUps"))) };
}
