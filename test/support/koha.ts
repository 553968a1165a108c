// A stand-in for the part of Koha's REST API that linkdrift calls. It follows the operations tokenOAuth, listBiblio,
// getBiblio and updateBiblio in the OpenAPI specification of Koha 24.05 (api/v1/swagger) and the controllers behind them,
// and notes any request that they do not allow.
import { expect, onTestFinished } from "vitest";
import { json, reply, startSite } from "./server.ts";

const MARCXML = "application/marcxml+xml";
const RECORD_TYPES = [MARCXML, "application/marc-in-json", "application/marc"];
const READ_TYPES = ["application/json", "text/plain", ...RECORD_TYPES];

const OPERATIONS = [
  { name: "tokenOAuth", route: /^POST \/oauth\/token$/, query: [], statuses: [200, 400, 403] },
  {
    ...{ name: "listBiblio", route: /^GET \/biblios$/, query: ["_page", "_per_page", "_match", "_order_by", "q"] },
    ...{ permission: "catalogue", statuses: [200, 401, 403, 404, 406, 500, 503] },
  },
  {
    ...{ name: "getBiblio", route: /^GET \/biblios\/(\d+)$/, query: [] },
    ...{ permission: "catalogue", statuses: [200, 401, 403, 404, 406, 500, 503] },
  },
  {
    ...{ name: "updateBiblio", route: /^PUT \/biblios\/(\d+)$/, query: [] },
    ...{ permission: "edit_catalogue", statuses: [200, 400, 401, 403, 404, 406, 500, 503] },
  },
];

/** A record as Koha writes it, with a field 856 for each address. */
export const kohaRecord = (id, title, ...urls) => `<?xml version="1.0" encoding="UTF-8"?>
<record xmlns="http://www.loc.gov/MARC21/slim">
  <leader>00000nam a2200000 a 4500</leader>
  <controlfield tag="001">ocm9${id}</controlfield>
  <controlfield tag="005">20200101000000.0</controlfield>
  <datafield tag="245" ind1="0" ind2="0">
    <subfield code="a">${title}</subfield>
  </datafield>${urls
    .map(
      (url) => `
  <datafield tag="856" ind1="4" ind2="0">
    <subfield code="u">${url.replaceAll("&", "&amp;")}</subfield>
  </datafield>`,
    )
    .join("")}
  <datafield tag="999" ind1=" " ind2=" ">
    <subfield code="c">${id}</subfield>
    <subfield code="d">${id}</subfield>
  </datafield>
</record>`;

export const withoutStamp = (record) => record.replace(/(tag="005">)[^<]*/, "$1");

/**
 * `records` maps a biblionumber to MARCXML, and can be changed. `hooks.before` and `hooks.after` are given each
 * operation's name and record, and may wait, or answer with a status in its place. `hooks.overlay` is given a record and
 * what was sent for it, and answers with what is stored, as the MARC overlay rules of later versions do.
 */
export async function startKoha(records = {}, secret = "koha-secret-7q2x") {
  const key = { user: "3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b", secret };
  const staff = { user: "cataloguer", secret: `${secret}-staff` };
  const [permissions, faults, calls] = [new Set(["catalogue", "edit_catalogue"]), [], []];
  const hooks = { before: (_name, _id) => undefined, after: (_name, _id) => undefined, overlay: (_old, sent) => sent };
  const accepted = ["Bearer koha-token", `Basic ${btoa(`${staff.user}:${staff.secret}`)}`];
  let saves = 0;

  function perform({ name, permission }, id, { headers, body }) {
    if (name === "tokenOAuth") {
      const { grant_type, client_id, client_secret } = Object.fromEntries(new URLSearchParams(body));
      if (grant_type !== "client_credentials" || !headers["content-type"].includes("form-urlencoded")) return [400];
      const isKnown = client_id === key.user && client_secret === key.secret;
      return isKnown ? [200, { access_token: "koha-token", token_type: "Bearer", expires_in: 3600 }] : [403];
    }
    if (!accepted.includes(headers.authorization)) return [headers.authorization?.startsWith("Basic ") ? 403 : 401];
    if (!permissions.has(permission)) return [403];
    if (name !== "updateBiblio" && !READ_TYPES.includes(headers.accept)) return [406];
    if (name === "listBiblio") return [200, []];
    if (!records[id]) return [404];
    if (name === "getBiblio") return [200, headers.accept === MARCXML ? records[id] : { biblio_id: Number(id) }];
    if (headers["content-type"] !== MARCXML) return [406];
    if (!/<record[\s>].*<\/record>\s*$/s.test(body) || /&(?!#?\w+;)/.test(body)) return [400];
    records[id] = hooks.overlay(records[id], body).replace(/(tag="005">)[^<]*/, `$1${20260101000000 + ++saves}.0`);
    return [200, { id: Number(id) }];
  }

  async function answer(response, request) {
    const { pathname, searchParams } = new URL(request.url, "http://koha.test");
    const route = `${request.method} ${pathname.replace(/^\/api\/v1(?=\/)|^/, (base) => (base ? "" : "?"))}`;
    const operation = OPERATIONS.find((one) => one.route.test(route));
    if (!operation || [...searchParams.keys()].some((name) => !operation.query.includes(name))) {
      faults.push(`${request.method} ${request.url}`);
      return json({ error: "Not in the specification" }, { status: 404 })(response);
    }
    const id = operation.route.exec(route)[1];
    calls.push([operation.name, id].join(" ").trim());
    const refused = await hooks.before(operation.name, id);
    const [done, value] = refused ? [refused] : perform(operation, id, request);
    const status = (await hooks.after(operation.name, id)) ?? done;
    if (!operation.statuses.includes(status) || status === 400 || status === 406) faults.push(`${route}: ${status}`);
    if (status === 406) return json(READ_TYPES, { status })(response);
    // A careless server, or a proxy before it, repeats what it was sent.
    if (status !== 200) return json({ error: `Refused ${request.headers.authorization}` }, { status })(response);
    return (typeof value === "string" ? reply(value, { type: MARCXML }) : json(value))(response);
  }

  const site = await startSite({ "*": answer });
  onTestFinished(() => expect(faults).toEqual([]));
  return { ...site, records, key, staff, permissions, hooks, calls };
}
