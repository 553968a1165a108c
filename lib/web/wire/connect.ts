// Opens every socket. The guard sees the very addresses that are connected to, so a name cannot change in between.
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { connect as connectTcp, isIP, type LookupFunction, type Socket } from "node:net";
import { connect as connectTls, type SecureContext, type TLSSocket } from "node:tls";
import { checkCertificate } from "./certificate.ts";
import { failureOf } from "./failures.ts";
import { type AddressGuard, classOfAddress } from "./guard.ts";
import { basicAuthorization } from "./headers.ts";
import type { Resolve } from "./resolve.ts";
import { FetchFailure, type HeaderMap } from "./transport.ts";

export type Network = Readonly<{
  /** Absent when every address is allowed. */
  guard?: AddressGuard;
  resolve: Resolve;
  proxy?: URL;
  /** Replaces the system's certificate authorities. */
  ca?: string;
}>;

const bareHost = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");
const portOf = (url: URL): number => Number(url.port) || (url.protocol === "https:" ? 443 : 80);

async function addressesOf(url: URL, resolve: Resolve): Promise<readonly string[]> {
  const host = bareHost(url);
  const addresses = isIP(host) ? [host] : await resolve(host);
  if (addresses.length === 0) throw new FetchFailure("dns", `The name ${host} has no address.`);
  return addresses;
}

function refuse(url: URL, address: string): never {
  const kind = `a ${classOfAddress(address)} address`;
  const what = isIP(bareHost(url)) ? `is ${kind}` : `leads to ${kind}`;
  const remedy = "unless --allow-private or LINKDRIFT_ALLOW_PRIVATE allows it";
  throw new FetchFailure("private-address", `${url.hostname} ${what}, which is not fetched ${remedy}.`);
}

async function whenReady<S extends Socket>(socket: S, event: string, signal: AbortSignal): Promise<S> {
  // An error between now and the client's taking over must not end the process.
  socket.on("error", () => {});
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Healthy sites publish stray private addresses beside their real ones, so those are passed over. */
async function connectDirectly(url: URL, { guard, resolve }: Network, signal: AbortSignal): Promise<Socket> {
  const addresses = await addressesOf(url, resolve);
  const allowed = addresses.filter((address) => guard?.(address) ?? true);
  if (allowed.length === 0) refuse(url, addresses[0] ?? "");
  signal.throwIfAborted();
  const found = allowed.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, _options, answer) => process.nextTick(answer, null, found);
  // Node gives up on an address after 250 ms by default, which is less than a round trip to the far side of the world.
  const families = { autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 2000 };
  const socket = connectTcp({ host: bareHost(url), port: portOf(url), lookup, noDelay: true, ...families });
  return whenReady(socket, "connect", signal);
}

type TlsOptions = Readonly<{ secureContext: SecureContext; signal: AbortSignal }>;

async function secured(plain: Socket, url: URL, wishes: TlsOptions): Promise<Socket> {
  if (url.protocol !== "https:") return plain;
  const host = bareHost(url).replace(/\.$/, "");
  const socket: TLSSocket = connectTls({
    socket: plain,
    host,
    servername: isIP(host) ? undefined : host,
    secureContext: wishes.secureContext,
    ALPNProtocols: ["http/1.1"],
    // checkCertificate rejects in its place.
    rejectUnauthorized: false,
  });
  await whenReady(socket, "secureConnect", wishes.signal);
  try {
    checkCertificate(socket, host);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export function proxyHeaders(proxy: URL): HeaderMap {
  const authorization = basicAuthorization(proxy);
  return authorization ? { "proxy-authorization": authorization } : {};
}

/** The proxy picks among a name's addresses, so every one of them must be allowed. */
async function connectToProxy(url: URL, proxy: URL, network: Network, wishes: TlsOptions): Promise<Socket> {
  const { guard, resolve } = network;
  const barred = guard && (await addressesOf(url, resolve)).find((address) => !guard(address));
  if (barred) refuse(url, barred);
  try {
    const plain = await connectDirectly(proxy, { resolve }, wishes.signal);
    return await secured(plain, proxy, wishes);
  } catch (error) {
    throw new FetchFailure("connection", `Our proxy is out of reach. ${failureOf(error, proxy.hostname).message}`);
  }
}

async function tunnel(socket: Socket, url: URL, proxy: URL, signal: AbortSignal): Promise<void> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, ...proxyHeaders(proxy) };
  const request = httpRequest({ method: "CONNECT", path, headers, signal, createConnection: () => socket }).end();
  const [{ statusCode }] = await once(request, "connect");
  if (statusCode === 200) return;
  socket.destroy();
  throw new FetchFailure("connection", `Our proxy would not connect to ${url.hostname} (HTTP ${statusCode}).`);
}

/** With a proxy, a plain HTTP connection ends at the proxy, since most proxies tunnel only to port 443. */
export async function connect(url: URL, network: Network, wishes: TlsOptions): Promise<Socket> {
  const { proxy } = network;
  if (!proxy) return secured(await connectDirectly(url, network, wishes.signal), url, wishes);
  const socket = await connectToProxy(url, proxy, network, wishes);
  if (url.protocol === "https:") await tunnel(socket, url, proxy, wishes.signal);
  return secured(socket, url, wishes);
}
