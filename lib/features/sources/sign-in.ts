// Calls to a source's API that carry its credential. They go only to the origin that it was given for, and follow no redirect.
import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import type { ServiceReply, ServiceRequest, Web } from "../../web/contract.ts";
import { jsonOf } from "../../web/service.ts";
import { isRedirect } from "../../web/wire/headers.ts";
import { type Credential, withoutSecret } from "./credentials.ts";

export type Caller = Web["call"];

type Headers = Readonly<Record<string, string>>;

export async function callWith(
  web: Pick<Web, "call">,
  credential: Credential,
  request: ServiceRequest,
  headers: Headers = {},
): Promise<ServiceReply> {
  const [{ origin }, asked] = [new URL(credential.url), new URL(request.url)];
  if (asked.origin !== origin)
    throw new RefusalError("forbidden", `The password is for ${origin}, and is not sent to ${asked.origin}.`);
  const reply = await web.call({ ...request, headers: { ...request.headers, ...headers }, redirect: "manual" });
  if (isRedirect(reply)) {
    const remedy = "A password does not follow a redirect. Give the address at which the system now answers.";
    throw new RefusalError("conflict", `${origin} redirects its API to another address. ${remedy}`);
  }
  if (reply.status < 400) return reply;
  return { ...reply, body: Buffer.from(withoutSecret(new TextDecoder().decode(reply.body), credential)) };
}

export const basicHeader = ({ user, secret }: Credential): Headers => ({
  authorization: `Basic ${Buffer.from(`${user}:${secret}`).toString("base64")}`,
});

export const formPost = (url: string, fields: Readonly<Record<string, string>>): ServiceRequest => ({
  url,
  method: "POST",
  headers: { "content-type": "application/x-www-form-urlencoded" },
  body: new URLSearchParams(fields).toString(),
});

/** With an application password, or as any visitor if there is none. */
export const wordPressCaller = (web: Pick<Web, "call">, credential: Credential | undefined): Caller =>
  credential ? (request) => callWith(web, credential, request, basicHeader(credential)) : web.call;

const loginToken = z.object({ query: z.object({ tokens: z.object({ logintoken: z.string() }) }) });
const loginResult = z.object({ login: z.object({ result: z.string(), reason: z.string().optional() }) });

/** Logs in with a bot password, or calls as any visitor if there is none. `api` is the address of api.php. */
export async function mediaWikiCaller(
  web: Pick<Web, "call">,
  api: string,
  credential: Credential | undefined,
): Promise<Caller> {
  if (!credential) return web.call;
  const { CookieJar } = await import("tough-cookie");
  const jar = new CookieJar(undefined, { looseMode: true });
  const call: Caller = async (request) => {
    const cookie = jar.getCookieStringSync(request.url);
    const reply = await callWith(web, credential, request, cookie ? { cookie } : {});
    for (const line of reply.cookies ?? []) jar.setCookieSync(line, request.url, { ignoreError: true });
    return reply;
  };
  const ask = (fields: Headers) => call(formPost(api, { format: "json", formatversion: "2", ...fields }));
  const { query } = jsonOf(await ask({ action: "query", meta: "tokens", type: "login" }), "The wiki", loginToken);
  const { user: lgname, secret: lgpassword } = credential;
  const answer = await ask({ action: "login", lgname, lgpassword, lgtoken: query.tokens.logintoken });
  const { result, reason = result } = jsonOf(answer, "The wiki", loginResult).login;
  if (result === "Success") return call;
  const remedy = "Give the name and password that Special:BotPasswords shows.";
  throw new RefusalError("forbidden", `The wiki refused to log in: ${withoutSecret(reason, credential)} ${remedy}`);
}
