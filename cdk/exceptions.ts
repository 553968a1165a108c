// Where the stack departs from cdk-nag's AWS Solutions rules, and why.
import { Validations } from "aws-cdk-lib";
import type { Construct } from "constructs";

/** `at` matches the end of a construct's path, so that an exception covers nothing else. */
const EXCEPTIONS: readonly Readonly<{ at: RegExp; rule: string; reason: string }>[] = [
  {
    at: /\/Role$/,
    rule: "IAM5",
    reason:
      "Wildcards stand for the objects in a folder of our bucket, for SES identities under a condition on the sender, " +
      "for the CDK's grants on one key, and for ListStreams, the network interfaces and the reading of " +
      "Lambda's and SES's account settings, which take no resource. A test lists them all.",
  },
  { at: /\/Function$/, rule: "L1", reason: "The bundles target Node 24, which Lambda supports until April 2028." },
  { at: /\/DeadWakeUpsQueue$/, rule: "SQS3", reason: "This is the dead-letter queue of the stream's readers." },
  { at: /\/Api\/Route$/, rule: "APIG4", reason: "The function checks a token or a session itself, as `serve` does." },
  { at: /\/Published\/LinkdriftReaders\/GET[^/]*$/, rule: "APIG4", reason: "What is published is for anyone to read." },
  {
    at: /\/Published\/Stage$/,
    rule: "APIG1",
    reason: "An access log would record the addresses of a library's readers.",
  },
  {
    at: /\/OriginSecret$/,
    rule: "SMG4",
    reason: "It only proves that a request passed the WAF, and CloudFront cannot follow a rotation.",
  },
  { at: /\/Distribution$/, rule: "CFR1", reason: "Curators travel. A web ACL of your own can restrict countries." },
  {
    at: /\/Distribution$/,
    rule: "CFR3",
    reason: "The gateway and the function log each request. CloudFront's log would hold the tokens in links.",
  },
  {
    at: /\/Distribution$/,
    rule: "CFR4",
    reason: "CloudFront's own host name has a fixed TLS policy. With a custom domain the minimum is TLS 1.2.",
  },
];

export function acknowledgeExceptions(scope: Construct): void {
  for (const part of scope.node.findAll())
    for (const { at, rule, reason } of EXCEPTIONS)
      if (at.test(part.node.path)) Validations.of(part).acknowledge({ id: `AwsSolutions-${rule}`, reason });
}
