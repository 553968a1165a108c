// An option that a deployment leaves out is switched off. These four protect the installation, so the deployed stack is
// read first, and one that it has is taken away only by name.
import { Annotations, Aws, CfnRule, Fn, PERMISSIONS_BOUNDARY_CONTEXT_KEY, type Stack, Token } from "aws-cdk-lib";
import { deployedResources, type Resource } from "../lib/adapters/aws/deployed.ts";
import { messageOf } from "../lib/ports/errors.ts";
import { NONE, PROTECTIONS, type Protection } from "./props.ts";

/** How each shows in a template, of this version or an earlier one. */
const SIGNS: Readonly<Record<Protection, Readonly<{ type: string; property: string }>>> = {
  waf: { type: "AWS::CloudFront::Distribution", property: "DistributionConfig" },
  kmsKeyArn: { type: "AWS::DynamoDB::Table", property: "SSESpecification" },
  vpcId: { type: "AWS::Lambda::Function", property: "VpcConfig" },
  permissionsBoundary: { type: "AWS::IAM::Role", property: "PermissionsBoundary" },
};

const asDeclined = (names: readonly string[]): string => names.map((name) => `-c ${name}=${NONE}`).join(" ");

/**
 * Stops `cdk deploy` before it changes anything, and leaves `bootstrap` and `destroy` working. A stack that is not bound
 * to an account is not being deployed from here.
 */
export async function guardProtections(stack: Stack): Promise<void> {
  const isGiven = (name: string): boolean => stack.node.tryGetContext(name) !== undefined;
  const leftOut = PROTECTIONS.filter(
    (name) => !isGiven(name) && !(name === "permissionsBoundary" && isGiven(PERMISSIONS_BOUNDARY_CONTEXT_KEY)),
  );
  if (leftOut.length === 0 || Token.isUnresolved(stack.account) || Token.isUnresolved(stack.region)) return;

  const resources = await deployedResources(stack).catch((error) => refuseUnchecked(stack, leftOut, error));
  const lost = leftOut.filter((name) =>
    resources.some(({ Type, Properties = {} }) => Type === SIGNS[name].type && SIGNS[name].property in Properties),
  );
  if (lost.length > 0)
    Annotations.of(stack).addError(
      `The stack ${stack.stackName} was deployed with ${lost.join(", ")}, which this deployment leaves out. ` +
        `Give that again, or take it away with ${asDeclined(lost)}.`,
    );
}

/** The template can still be made and read, as it must be with no network, but CloudFormation will not take it. */
function refuseUnchecked(stack: Stack, leftOut: readonly Protection[], cause: unknown): Resource[] {
  const remedy =
    `linkdrift could not check that this deployment keeps the protections of the stack ${stack.stackName}. ` +
    `Set AWS_PROFILE in place of --profile, or say what it does without: ${asDeclined(leftOut)}.`;
  Annotations.of(stack).addWarningV2("linkdrift:unchecked", `${remedy} The cause: ${messageOf(cause)}`);
  const never = Fn.conditionEquals(Aws.ACCOUNT_ID, "unchecked");
  new CfnRule(stack, "ProtectionsChecked").addAssertion(never, remedy);
  return [];
}
