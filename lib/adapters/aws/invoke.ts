import { GetFunctionConfigurationCommand, InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { MINUTE_MS } from "../../ports/clock.ts";
import { CLIENT_CONFIG, calling } from "./calls.ts";

/** The connection is silent for as long as the function runs. */
const newClient = (): LambdaClient =>
  new LambdaClient({
    ...CLIENT_CONFIG,
    requestHandler: { ...CLIENT_CONFIG.requestHandler, socketTimeout: 15 * MINUTE_MS },
  });

/** Starts a function without waiting for it. */
export async function startFunction(FunctionName: string): Promise<void> {
  await calling(
    "Lambda",
    newClient().send(new InvokeCommand({ FunctionName, InvocationType: "Event", Payload: "{}" })),
  );
}

export async function environmentOf(FunctionName: string): Promise<Record<string, string>> {
  const command = new GetFunctionConfigurationCommand({ FunctionName });
  const { Environment } = await calling("Lambda", new LambdaClient(CLIENT_CONFIG).send(command));
  if (Environment?.Variables) return Environment.Variables;
  throw new Error(`The settings of the function ${FunctionName} could not be read: ${Environment?.Error?.Message}`);
}

export async function callFunction<Reply>(
  FunctionName: string,
  event: unknown,
  abortSignal?: AbortSignal,
): Promise<Reply> {
  const command = new InvokeCommand({ FunctionName, Payload: JSON.stringify(event) });
  const { FunctionError, Payload } = await calling("Lambda", newClient().send(command, { abortSignal }));
  const reply = JSON.parse(Payload?.transformToString() || "null");
  if (FunctionError) throw new Error(`The function ${FunctionName} failed: ${reply?.errorMessage}`);
  return reply;
}
