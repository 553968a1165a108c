// What a stack was last deployed with, for the next deployment to compare itself with.
import { CloudFormationClient, GetTemplateCommand } from "@aws-sdk/client-cloudformation";
import { GetCallerIdentityCommand, STSClient } from "@aws-sdk/client-sts";
import { parse } from "yaml";
import { messageOf } from "../../ports/errors.ts";
import { CLIENT_CONFIG } from "./calls.ts";

export type Resource = Readonly<{ Type: string; Properties?: Readonly<Record<string, unknown>> }>;

type StackPlace = Readonly<{ stackName: string; account: string; region: string }>;

/** None if the stack has not been deployed. */
export async function deployedResources({ stackName, account, region }: StackPlace): Promise<Resource[]> {
  const config = { ...CLIENT_CONFIG, region, maxAttempts: 2 };
  // `cdk --profile` does not pass its credentials on, and in another account the stack would seem to be new.
  const { Account } = await new STSClient(config).send(new GetCallerIdentityCommand());
  if (Account !== account) throw new Error(`the credentials in this shell are those of the account ${Account}`);
  try {
    const reply = await new CloudFormationClient(config).send(new GetTemplateCommand({ StackName: stackName }));
    return Object.values(parse(reply.TemplateBody || "{}").Resources ?? {});
  } catch (error) {
    if (/does not exist/.test(messageOf(error))) return [];
    throw error;
  }
}
