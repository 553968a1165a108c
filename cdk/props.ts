import { Token } from "aws-cdk-lib";
import type { ICertificate } from "aws-cdk-lib/aws-certificatemanager";
import type { ISecurityGroup, IVpc, SubnetSelection } from "aws-cdk-lib/aws-ec2";
import type { IManagedPolicy } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import { RefusalError } from "../lib/ports/errors.ts";
import { readSettings } from "../lib/settings/settings.ts";

export interface LinkdriftProps {
  /** Subscribed to the alerts and to the alarms, and named in the User-Agent unless `LINKDRIFT_CONTACT` is set. */
  readonly adminEmail: string;
  /** The address that mail is sent from, by SES or by the relay in `secret`. Without it, alerts go to SNS only. */
  readonly mailFrom?: string;
  /** Settings by their `LINKDRIFT_*` names. They become environment variables, so secrets are refused. */
  readonly settings?: Readonly<Record<string, string>>;
  /** A JSON object of the `LINKDRIFT_*` settings that are secret. */
  readonly secret?: ISecret;
  readonly permissionsBoundary?: IManagedPolicy;
  /** Encrypts the table, bucket, queues, topics and function logs, in place of AWS's keys. */
  readonly encryptionKey?: IKey;
  /** Where the functions run. The subnets need a way to the web and to AWS's services. */
  readonly network?: Readonly<{ vpc: IVpc; subnets?: SubnetSelection; securityGroups?: ISecurityGroup[] }>;
  /** The certificate is in the stack's region, or in us-east-1 when there is a `waf`. */
  readonly domain?: Readonly<{ name: string; certificate: ICertificate }>;
  /** Puts CloudFront in front, with the web ACL of this ARN. `true` makes one, which only us-east-1 can. */
  readonly waf?: boolean | string;
  /** How many batches of visits are fetched at once, from 2 to 1,000. The default is 3. */
  readonly fetchConcurrency?: number;
  /** Adds a function with a browser, for pages that need their scripts run. Deploying it needs Docker. */
  readonly render?: boolean;
  /** The default is a year. */
  readonly logRetention?: RetentionDays;
}

/** The options of `cdk deploy` that a later deployment may not simply leave out. It gives `NONE` to take one away. */
export const PROTECTIONS = ["waf", "kmsKeyArn", "vpcId", "permissionsBoundary"] as const;
export type Protection = (typeof PROTECTIONS)[number];
export const NONE = "none";

export function refuse(message: string): never {
  throw new RefusalError("invalid", message);
}

/** A value that only CloudFormation knows is let through. */
export function checkText(name: string, value: string | undefined, pattern: RegExp, wanted: string): void {
  if (value !== undefined && !Token.isUnresolved(value) && !pattern.test(value))
    refuse(`${name} must be ${wanted}, not ${JSON.stringify(value)}.`);
}

const ADDRESS = /^[^\s@<>,]+@[^\s@<>,]+\.[^\s@<>,]+$/;
const HOST = /^([a-z\d]([a-z\d-]*[a-z\d])?\.)+[a-z][a-z\d-]+$/;
const WEB_ACL = /^arn:[\w-]+:wafv2:us-east-1:\d{12}:global\/webacl\/.+/;
const SET_BY_THE_STACK = /^LINKDRIFT_(ADMIN_EMAIL|MAIL_FROM|PUBLIC_URL|PUBLISHED_URL|AWS_.*)$/;

function isSecret(name: string, value: string): boolean {
  const url = URL.parse(value);
  const carriesOne = url?.username || url?.password || /key|token|secret/i.test(url?.search ?? "");
  return /_(KEY|SECRET|PASSWORD|TOKEN|SMTP_URL)$/.test(name) || Boolean(carriesOne);
}

function checkSettings(settings: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(settings)) {
    checkText("A setting's name", name, /^LINKDRIFT_[A-Z\d_]+$/, "like LINKDRIFT_HOST_DELAY");
    if (SET_BY_THE_STACK.test(name)) refuse(`${name} is set by the stack. Use adminEmail, mailFrom or the domain.`);
    if (isSecret(name, value)) refuse(`${name} holds a secret. Put it in the Secrets Manager secret instead.`);
  }
  readSettings(Object.fromEntries(Object.entries(settings).filter(([, value]) => !Token.isUnresolved(value))));
}

/** Finds at synthesis what would otherwise fail ten minutes into a deployment, or at the first visit. */
export function checkProps(props: LinkdriftProps, region: string): void {
  const { adminEmail, mailFrom, domain, waf, fetchConcurrency = 2, settings = {} } = props;
  checkText("adminEmail", adminEmail ?? "", ADDRESS, "one mail address");
  checkText("mailFrom", mailFrom, ADDRESS, "one mail address");
  checkText("The domain's name", domain?.name, HOST, "a host name in lower case, such as links.example.org");
  if (typeof waf === "string") checkText("waf", waf, WEB_ACL, "true, or the ARN of a web ACL for CloudFront");
  if (waf === true && region !== "us-east-1")
    refuse("A web ACL for CloudFront can only be made in us-east-1. Make one there, and give its ARN as waf.");

  const certificateRegion = waf ? "us-east-1" : region;
  if (!Token.isUnresolved(certificateRegion)) {
    const inRegion = new RegExp(`^arn:[\\w-]+:acm:${certificateRegion}:`);
    checkText("The certificate", domain?.certificate.certificateArn, inRegion, `in ${certificateRegion}`);
  }
  if (!(Number.isInteger(fetchConcurrency) && fetchConcurrency >= 2 && fetchConcurrency <= 1000))
    refuse("fetchConcurrency must be a whole number from 2 to 1000.");
  checkSettings(settings);
}
