import { App } from "aws-cdk-lib";
import { RefusalError } from "../lib/ports/errors.ts";
import { guardProtections } from "./protections.ts";
import { addStack } from "./stack.ts";

const env = { account: process.env.CDK_DEFAULT_ACCOUNT, region: process.env.CDK_DEFAULT_REGION };

try {
  await guardProtections(addStack(new App(), { env }));
} catch (error) {
  if (!(error instanceof RefusalError)) throw error;
  console.error(error.message);
  process.exit(2);
}
