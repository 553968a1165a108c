// The stack that `cdk deploy` makes: the construct, with its properties read from `-c name=value`.
import { Annotations, type App, Aws, Stack, type StackProps, Tags } from "aws-cdk-lib";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import { SecurityGroup, Subnet, Vpc } from "aws-cdk-lib/aws-ec2";
import { type IManagedPolicy, ManagedPolicy } from "aws-cdk-lib/aws-iam";
import { Key } from "aws-cdk-lib/aws-kms";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { Linkdrift, type LinkdriftProps } from "./linkdrift.ts";
import { checkText, NONE, PROTECTIONS, refuse } from "./props.ts";

const ANYTHING = [/./, "given a value"] as const;
const arnOf = (service: string, resource: string) => new RegExp(`^arn:[\\w-]+:${service}:[\\w-]+:\\d{12}:${resource}$`);
const listOf = (prefix: string) => new RegExp(`^${prefix}-[\\da-f]+(\\s*,\\s*${prefix}-[\\da-f]+)*$`);

/** Each option with the form that it takes. The construct checks those that it takes as they are. */
const OPTIONS = {
  adminEmail: ANYTHING,
  mailFrom: ANYTHING,
  stackName: [/^[a-z][a-z\d-]{0,63}$/i, "letters, digits and hyphens"],
  secretArn: [
    arnOf("secretsmanager", "secret:.+-[A-Za-z\\d]{6}"),
    "a secret's whole ARN, with its last six characters",
  ],
  permissionsBoundary: [/^(arn:[\w-]+:iam::(\d{12}|aws):policy\/)?[\w+=,.@/-]+$/, "a managed policy's name or ARN"],
  kmsKeyArn: [arnOf("kms", "key/[\\w-]+"), "a key's ARN rather than an alias"],
  vpcId: [/^vpc-[\da-f]+$/, "like vpc-0a1b2c3d"],
  subnetIds: [listOf("subnet"), "like subnet-0a1b2c3d,subnet-4e5f6a7b"],
  securityGroupIds: [listOf("sg"), "like sg-0a1b2c3d"],
  domainName: ANYTHING,
  certificateArn: [arnOf("acm", "certificate/.+"), "the ARN of a certificate in ACM"],
  waf: ANYTHING,
  render: [/^(true|false)$/, "true or false"],
  tags: [/^[^=,]+=[^,]*(,[^=,]+=[^,]*)*$/, "like Owner=Library,CostCentre=42"],
  fetchConcurrency: ANYTHING,
  logRetentionDays: ANYTHING,
} as const;

type Options = Readonly<Partial<Record<keyof typeof OPTIONS, string>>>;

const NEEDS = [
  ["vpcId", "subnetIds"],
  ["subnetIds", "vpcId"],
  ["securityGroupIds", "vpcId"],
  ["domainName", "certificateArn"],
  ["certificateArn", "domainName"],
] as const;

/** cdk.context.json may hold a number, a list or an object where the command line has only text. */
function asText(value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return String(value).trim();
  return Object.entries(value)
    .map((pair) => pair.join("="))
    .join();
}

function readContext(app: App): { options: Options; settings: Record<string, string> } {
  const context = Object.entries(app.node.getAllContext()).map(([name, value]) => [name, asText(value)] as const);
  // The CDK's own keys all have punctuation, so a bare word that we do not know is a slip.
  const given = context
    .filter(([name]) => /^[a-z]+$/i.test(name))
    .filter(([name, value]) => !(value === NONE && PROTECTIONS.some((protection) => protection === name)));
  for (const [name, value] of given) {
    if (!Object.hasOwn(OPTIONS, name))
      refuse(`There is no option ${name}. There are ${Object.keys(OPTIONS).join(", ")}.`);
    const [pattern, wanted] = OPTIONS[name as keyof Options];
    checkText(name, value, pattern, wanted);
  }
  const options: Options = Object.fromEntries(given);
  for (const [name, needed] of NEEDS) if (options[name] && !options[needed]) refuse(`${name} needs ${needed} too.`);
  return { options, settings: Object.fromEntries(context.filter(([name]) => name.startsWith("LINKDRIFT_"))) };
}

const split = (list: string): string[] => list.split(",").map((item) => item.trim());

function networkOf(stack: Stack, { vpcId, subnetIds, securityGroupIds }: Options): LinkdriftProps["network"] {
  if (!vpcId || !subnetIds) return undefined;
  // Lambda needs only the ids, so nothing is looked up, and synthesis needs no credentials.
  const vpc = Vpc.fromVpcAttributes(stack, "Vpc", { vpcId, availabilityZones: [Aws.NO_VALUE] });
  const groups = securityGroupIds
    ? split(securityGroupIds).map((id) => SecurityGroup.fromSecurityGroupId(stack, id, id, { mutable: false }))
    : [new SecurityGroup(stack, "Outbound", { vpc, description: "linkdrift: outbound only" })];
  const subnets = split(subnetIds).map((id) => Subnet.fromSubnetId(stack, id, id));
  for (const subnet of subnets)
    Annotations.of(subnet).acknowledgeWarning("@aws-cdk/aws-ec2:noSubnetRouteTableId", "No route is added or read.");
  return { vpc, subnets: { subnets }, securityGroups: groups };
}

const policyOf = (stack: Stack, nameOrArn: string): IManagedPolicy =>
  nameOrArn.startsWith("arn:")
    ? ManagedPolicy.fromManagedPolicyArn(stack, "Boundary", nameOrArn)
    : ManagedPolicy.fromManagedPolicyName(stack, "Boundary", nameOrArn);

function retentionOf(days: string): RetentionDays {
  const offered = Object.values(RetentionDays).filter(
    (value) => typeof value === "number" && value !== RetentionDays.INFINITE,
  );
  return offered.includes(Number(days))
    ? Number(days)
    : refuse(`logRetentionDays must be one of ${offered.join(", ")}.`);
}

const ifGiven = <T>(value: string | undefined, read: (value: string) => T): T | undefined =>
  value === undefined ? undefined : read(value);

function propsOf(stack: Stack, options: Options): LinkdriftProps {
  return {
    adminEmail:
      options.adminEmail ?? refuse("Say who runs this installation: npx cdk deploy -c adminEmail=you@example.org"),
    mailFrom: options.mailFrom,
    secret: ifGiven(options.secretArn, (arn) => Secret.fromSecretCompleteArn(stack, "Secret", arn)),
    permissionsBoundary: ifGiven(options.permissionsBoundary, (policy) => policyOf(stack, policy)),
    encryptionKey: ifGiven(options.kmsKeyArn, (arn) => Key.fromKeyArn(stack, "Key", arn)),
    network: networkOf(stack, options),
    domain: ifGiven(options.certificateArn, (arn) => ({
      name: options.domainName ?? "",
      certificate: Certificate.fromCertificateArn(stack, "Certificate", arn),
    })),
    waf: ifGiven(options.waf, (waf) => (/^(true|false)$/.test(waf) ? waf === "true" : waf)),
    render: options.render === "true",
    fetchConcurrency: ifGiven(options.fetchConcurrency, Number),
    logRetention: ifGiven(options.logRetentionDays, retentionOf),
  };
}

export function addStack(app: App, props: StackProps = {}): Stack {
  const { options, settings } = readContext(app);
  const pairs = (ifGiven(options.tags, split) ?? []).map((pair) => pair.split(/\s*=\s*(.*)/, 2));
  const tags: Record<string, string> = Object.fromEntries(pairs);
  const description = "linkdrift: watches collections of web links";
  const stack = new Stack(app, options.stackName ?? "Linkdrift", { description, tags, ...props });
  new Linkdrift(stack, "Linkdrift", { ...propsOf(stack, options), settings });
  // Older schemas, cfn-lint's among them, allow no tags on a dashboard. Where AWS does, it passes on the stack's own.
  const excludeResourceTypes = ["AWS::CloudWatch::Dashboard"];
  for (const [key, value] of Object.entries(tags)) Tags.of(stack).add(key, value, { excludeResourceTypes });
  return stack;
}
