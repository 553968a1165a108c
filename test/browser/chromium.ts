import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";
import { launchOptions } from "../../lib/web/browser/driver/launch.ts";
import { chromiumOnPath } from "../../lib/web/browser/find.ts";

export function chromiumPath(): string {
  const path = process.env.LINKDRIFT_BROWSER ?? chromiumOnPath();
  if (!path) throw new Error("These tests need Chromium. Put it on PATH, or set LINKDRIFT_BROWSER to its path.");
  return path;
}

const ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost";

/** A headless Chromium that can reach loopback and nothing else. Close it when done. */
export const launchChromium = () => chromium.launch(launchOptions(chromiumPath(), [ONLY_LOOPBACK]));

/** The address of such a Chromium, for the product to connect to. It ends with the test. */
export async function remoteChromium(): Promise<string> {
  const profile = mkdtempSync(join(tmpdir(), "linkdrift-"));
  const options = launchOptions(chromiumPath(), [ONLY_LOOPBACK, "--remote-debugging-port=0"]);
  const context = await chromium.launchPersistentContext(profile, options);
  onTestFinished(() => context.close().then(() => rmSync(profile, { recursive: true, maxRetries: 5 })));
  const [port] = readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n");
  return `http://127.0.0.1:${port}`;
}
