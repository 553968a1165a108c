// Synthesizes the built stack as `cdk` would, with no account behind it.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, type StackProps } from "aws-cdk-lib";
import { addStack } from "../../dist/cdk/stack.js";

const { context: flags } = JSON.parse(readFileSync(new URL("../../cdk.json", import.meta.url), "utf8"));

export const ENV = { account: "123456789012", region: "us-east-1" };

export const arn = (service: string, resource: string, region = ENV.region) =>
  `arn:aws:${service}:${region}:${ENV.account}:${resource}`;

export const FEWEST_OPTIONS = { adminEmail: "admin@example.org" };

export const EVERY_OPTION = {
  ...FEWEST_OPTIONS,
  domainName: "links.example.org",
  certificateArn: arn("acm", "certificate/1234abcd-12ab-34cd-56ef-1234567890ab"),
  kmsKeyArn: arn("kms", "key/1234abcd-12ab-34cd-56ef-1234567890ab"),
  mailFrom: "links@example.org",
  secretArn: arn("secretsmanager", "secret:linkdrift-AbCdEf"),
  permissionsBoundary: "CampusBoundary",
  vpcId: "vpc-0a1b2c3d",
  subnetIds: ["subnet-0a1b2c3d", "subnet-4e5f6a7b"],
  waf: "true",
  tags: "Owner=Library, Note=a=b",
  fetchConcurrency: 7,
  logRetentionDays: "90",
  LINKDRIFT_PROXY_URL: "http://proxy.example.org:3128",
};

/** `context` is what `-c` would give. `use` has the app until it returns. */
export function withApp<T>(context: object, use: (app: App) => T): T {
  const outdir = mkdtempSync(join(tmpdir(), "linkdrift-"));
  try {
    return use(
      new App({ outdir, stackTraces: false, context: { ...flags, "aws:cdk:disable-asset-staging": true, ...context } }),
    );
  } finally {
    rmSync(outdir, { recursive: true });
  }
}

export const synthesize = (context: object, props: StackProps = {}, prepare = (_: App) => {}) =>
  withApp(context, (app) => {
    const { stackName } = addStack(app, { env: ENV, ...props });
    prepare(app);
    return app.synth().getStackByName(stackName).template;
  });

/** The template's resources of one type, each with its logical id as `id`. */
export const resourcesOf = (template, type: string) =>
  Object.entries(template.Resources).flatMap(([id, resource]) =>
    resource.Type === `AWS::${type}` ? { id, ...resource } : [],
  );
