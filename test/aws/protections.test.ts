// A second deployment that leaves out what protected the first, as `cdk deploy` runs it: through the built app.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { EVERY_OPTION, FEWEST_OPTIONS, synthesize } from "../support/stack.ts";
import { answering, startGateway } from "./support/gateway.ts";
import { awsEnvironment } from "./support/moto.ts";

const gateway = await startGateway();
afterAll(gateway.stop);

/** moto cannot create the protected stack, so the gateway answers with its template. */
function deployed(options: object) {
  const text = JSON.stringify(synthesize(options)).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const body = `<R><GetTemplateResult><TemplateBody>${text}</TemplateBody></GetTemplateResult></R>`;
  gateway.meddlers = [answering("GetTemplate", 9, { status: 200, body })];
}

/** `synth` makes the same checks as `deploy`, and stops there. */
async function cdkSynth(options: object, { account = "" } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "linkdrift-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const context = Object.entries({ ...FEWEST_OPTIONS, ...options }).flatMap((pair) => ["-c", pair.join("=")]);
  const app = `${account && `CDK_DEFAULT_ACCOUNT=${account} `}node dist/cdk/app.js`;
  const quiet = ["--quiet", "--no-notices", "--no-staging", "--no-version-reporting", "--build", "true"];
  const env = { ...process.env, ...awsEnvironment(gateway.url), CDK_HOME: folder, CDK_DISABLE_CLI_TELEMETRY: "true" };
  const {
    code = 0,
    stderr,
    stdout,
  } = await promisify(execFile)(
    "node_modules/.bin/cdk",
    ["synth", "--app", app, "--output", join(folder, "out"), ...quiet, ...context],
    { env: { ...env, CDK_DISABLE_VERSION_CHECK: "true" } },
  ).catch((failure) => failure);
  const { Rules } = JSON.parse(readFileSync(join(folder, "out/Linkdrift.template.json"), "utf8"));
  return { code, said: stderr + stdout, refusal: Rules.ProtectionsChecked?.Assertions[0].AssertDescription };
}

test("a first deployment has nothing to lose", async () => {
  expect(await cdkSynth({})).toMatchObject({ code: 0, refusal: undefined });
  expect(gateway.calls.map(({ operation }) => operation)).toContain("GetTemplate");
});

test("credentials for another account make a template that CloudFormation refuses", async () => {
  expect(await cdkSynth({ waf: "none" }, { account: "999999999999" })).toMatchObject({
    code: 0,
    said: expect.stringContaining("those of the account 123456789012"),
    refusal: expect.stringContaining("without: -c kmsKeyArn=none -c vpcId=none -c permissionsBoundary=none."),
  });
});

test("leaving the protections out stops the deployment, and names each", async () => {
  deployed(EVERY_OPTION);
  expect(await cdkSynth({})).toMatchObject({
    code: 1,
    said: expect.stringContaining("deployed with waf, kmsKeyArn, vpcId, permissionsBoundary, which"),
  });
});

test("what is given again, declined by name, or never was there, is no obstacle", async () => {
  const { kmsKeyArn, permissionsBoundary } = EVERY_OPTION;
  deployed({ ...FEWEST_OPTIONS, kmsKeyArn, permissionsBoundary });
  expect(await cdkSynth({ kmsKeyArn, permissionsBoundary: "none" })).toMatchObject({ code: 0, refusal: undefined });
});
