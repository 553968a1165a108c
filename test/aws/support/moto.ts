// moto, the AWS emulator, on loopback.
import { devNull } from "node:os";
import { startProgram } from "../../support/program.ts";

export const REGION = "us-east-1";
export const ACCOUNT = "123456789012";

/** With these, an SDK client finds no real credentials and reaches nothing but `endpoint`. */
export const awsEnvironment = (endpoint: string, accessKey = "test") => ({
  AWS_ENDPOINT_URL: endpoint,
  AWS_REGION: REGION,
  AWS_ACCESS_KEY_ID: accessKey,
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
});

/** Aims every SDK client that this process makes from now on. */
export function aimSdkAt(endpoint: string) {
  for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) delete process.env[name];
  Object.assign(process.env, awsEnvironment(endpoint));
}

export async function startMoto() {
  const { printed: url, stop } = await startProgram(
    [process.env.MOTO_SERVER ?? "moto_server", "-H", "127.0.0.1", "-p", "0"],
    { ...awsEnvironment("http://127.0.0.1:1"), VALIDATE_LAMBDA_S3: "false" },
    'These tests need moto: pip install "moto[server]", or set MOTO_SERVER to its path.',
  );
  return {
    url,
    stop,
    /** The MIME text of each mail that SES accepted. */
    async mails(): Promise<string[]> {
      const { ses } = await (await fetch(`${url}/moto-api/data.json`)).json();
      return (ses?.RawMessage ?? []).map((message) => message.raw_data);
    },
  };
}
