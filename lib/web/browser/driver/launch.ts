// Starts or joins Chromium. The browser is given no network: all that it loads comes through the relay.
import { resolve } from "node:path";
import { type Browser, type BrowserContext, chromium, type LaunchOptions } from "playwright-core";
import { SECOND_MS } from "../../../ports/clock.ts";
import { becomeNobody, isRoot } from "./user.ts";

const START_MS = 30 * SECOND_MS;

const QUIET_FLAGS = [
  ...["--disable-gpu", "--disable-quic", "--no-first-run"],
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
];
/** Every name and address fails to resolve, WebRTC sends no UDP, and a page's scripts get a bounded heap. */
const SEALING_FLAGS = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--js-flags=--max-old-space-size=512",
];
/** Catches what interception does not see, such as prefetches and workers' sockets, in a remote browser too. */
const PROXY_TO_NOWHERE = { server: "http://nowhere.invalid:9", bypass: "<-loopback>" };
const REMOVE_PEER_CONNECTIONS = `for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"])
  delete globalThis[name];`;

/** Chromium will not start its sandbox as root. */
export const launchOptions = (executablePath: string, flags: readonly string[] = []): LaunchOptions => ({
  executablePath,
  args: [...QUIET_FLAGS, ...flags],
  chromiumSandbox: !isRoot(),
  timeout: START_MS,
});

export const isEndpoint = (pathOrEndpoint: string): boolean => /^(wss?|https?):\/\//.test(pathOrEndpoint);

export async function openBrowser(pathOrEndpoint: string, inLambda: boolean): Promise<Browser> {
  if (isEndpoint(pathOrEndpoint)) return chromium.connectOverCDP(pathOrEndpoint, { timeout: START_MS });
  const [path, wasRoot] = [resolve(pathOrEndpoint), isRoot()];
  if (wasRoot) becomeNobody();
  const options = {
    ...launchOptions(path, inLambda ? [...SEALING_FLAGS, "--no-zygote"] : SEALING_FLAGS),
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  // Lambda allows neither the sandbox nor the process that forks the others. That function holds nothing to steal.
  if (inLambda) return chromium.launch({ ...options, chromiumSandbox: false });
  try {
    return await chromium.launch(options);
  } catch (error) {
    // Containers often forbid the sandbox. The user `nobody` may do without it, having no access to the data folder.
    if (!wasRoot) throw error;
    return chromium.launch({ ...options, chromiumSandbox: false });
  }
}

/** A fresh profile for one page. */
export async function sealedContext(browser: Browser, userAgent: string): Promise<BrowserContext> {
  const context = await browser.newContext({
    userAgent,
    proxy: PROXY_TO_NOWHERE,
    serviceWorkers: "block",
    acceptDownloads: false,
  });
  await context.addInitScript(REMOVE_PEER_CONNECTIONS);
  return context;
}
