// Field 856 of Koha's bibliographic records, through its REST API.
import { z } from "zod";
import { MINUTE_MS, SECOND_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Home } from "../../../settings/home.ts";
import { ServiceError, type ServiceReply, type ServiceRequest } from "../../../web/contract.ts";
import { jsonOf } from "../../../web/service.ts";
import { basicHeader, type Credential, callWith, formPost } from "../../sources/index.ts";
import { inUtf8, NotWritable, type SystemWriter } from "./writer.ts";

const MARCXML = "application/marcxml+xml";
/** The client id of one of Koha's API keys. Any other name is a staff member's. */
const CLIENT_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Koha writes the record's length and the time into these whenever it is saved. */
const STAMPS = /<leader>[^<]*<\/leader>|<controlfield tag="005">[^<]*<\/controlfield>|(?<=>)\s+(?=<)/g;

const tokenShape = z.object({ access_token: z.string(), expires_in: z.number() });

const notSignedIn = (): RefusalError =>
  new RefusalError(
    "unauthorized",
    "Koha did not accept the credential. An API key needs the preference RESTOAuth2ClientCredentials, a password needs RESTBasicAuth, and either needs the permission catalogue.",
  );

export function kohaWriter({ web, clock }: Home, credential: Credential, staffUrl: string): SystemWriter {
  const api = `${staffUrl.replace(/(?:\/api\/v1|\/cgi-bin\/koha\b.*)?\/?$/, "")}/api/v1`;
  let token = { authorization: "", goodUntilMs: 0 };

  async function authorization(): Promise<Readonly<Record<string, string>>> {
    if (!CLIENT_ID.test(credential.user)) return basicHeader(credential);
    if (clock.nowMs() >= token.goodUntilMs) {
      const fields = { grant_type: "client_credentials", client_id: credential.user, client_secret: credential.secret };
      const reply = await callWith(web, credential, formPost(`${api}/oauth/token`, fields));
      if (reply.status === 400 || reply.status === 403) throw notSignedIn();
      const { access_token, expires_in } = jsonOf(reply, "Koha", tokenShape);
      token = {
        authorization: `Bearer ${access_token}`,
        goodUntilMs: clock.nowMs() + expires_in * SECOND_MS - MINUTE_MS,
      };
    }
    return { authorization: token.authorization };
  }

  async function call(request: ServiceRequest): Promise<ServiceReply> {
    const reply = await callWith(web, credential, request, await authorization());
    if (reply.status === 401 || (reply.status === 403 && request.method !== "PUT")) throw notSignedIn();
    return reply;
  }

  async function read(url: string): Promise<Uint8Array> {
    const { status, body, cutShort } = await call({ url, headers: { accept: MARCXML } });
    if (status === 404) throw new NotWritable("Koha has no record with this number.");
    if (status !== 200 || cutShort) throw new ServiceError(`Koha answered HTTP ${status}, and gave no whole record.`);
    return body;
  }

  return {
    async verify() {
      const reply = await call({ url: `${api}/biblios?_per_page=1`, headers: { accept: "application/json" } });
      jsonOf(reply, "Koha", z.array(z.unknown()));
    },
    lastingPartOf: (bytes) => Buffer.from(bytes).toString().replace(STAMPS, ""),
    async open(biblionumber) {
      const url = `${api}/biblios/${biblionumber}`;
      // Without the header that names a framework, Koha keeps the record's own.
      async function save(body: Uint8Array): Promise<Uint8Array> {
        const reply = await call({ url, method: "PUT", headers: { "content-type": MARCXML }, body });
        if (reply.status === 403)
          throw new RefusalError(
            "forbidden",
            "Koha refused: the record is locked, or the permission edit_catalogue is missing.",
          );
        jsonOf(reply, "Koha");
        return read(url);
      }
      return { ...inUtf8(new TextDecoder("utf-8", { fatal: true }).decode(await read(url))), syntax: "marcxml", save };
    },
  };
}
