// Every operation, once, through the socket of a real `serve`. The client writes HTTP by hand, as curl would send it.
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { requestFor } from "../../lib/api/wire.ts";
import { operations } from "../../lib/app/registry.ts";
import { OFFLINE, testCli } from "../support/cli.ts";
import { html, reply, startSite } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { idFor, inOrder, REFUSED, SAMPLES } from "./samples.ts";

/** A request without a body has no Content-Length. HTTP/1.0 keeps the answer from coming in chunks. */
async function send(origin, method, target, { headers = {}, body = "", version = "1.0" } = {}) {
  const { hostname, port, host } = new URL(origin);
  const length = body && !headers["Transfer-Encoding"] ? { "Content-Length": Buffer.byteLength(body) } : {};
  const lines = Object.entries({ Host: host, Connection: "close", ...length, ...headers }).map((it) => it.join(": "));
  const socket = connect(Number(port), hostname);
  socket.write(`${method} ${target} HTTP/${version}\r\n${lines.join("\r\n")}\r\n\r\n${body}`);
  const [head, ...rest] = (await buffer(socket)).toString().split("\r\n\r\n");
  return { status: Number(head.split(" ")[1]), text: rest.join("\r\n\r\n") };
}

const guide = (words) => html("Tides", `<h1>Tides</h1><p>${`The moon pulls the sea ${words} a day. `.repeat(40)}</p>`);

async function served(cli) {
  const { rows } = await cli.run("token", "create", "--role", "admin");
  const origin = await cli.serve();
  return { origin, headers: { Authorization: `Bearer ${rows[0].token}` } };
}

/** A collection with a link that has been visited twice and has an incident, and an export that has finished. */
async function makeWorld() {
  const site = await startSite({ "/guide": guide("twice"), "/hook/tested": reply(""), "/list.txt": reply("") });
  // Every outside service is this site, which knows nothing of them, so that a job which needs one can start.
  const services = Object.keys(OFFLINE).filter((name) => name.endsWith("_URL"));
  const cli = testCli({
    ...Object.fromEntries(services.map((name) => [name, site.origin])),
    LINKDRIFT_ADMIN_EMAIL: "admin@example.org",
  });
  await cli.run("add", "guides", `${site.origin}/guide`);
  await cli.run("set", "guides", "--sensitivity", "every-change");
  await cli.run("run");
  site.routes["/guide"] = guide("two times in");
  await cli.run("run", "--all");
  const { origin, headers } = await served(cli);

  function ask(name, input) {
    const { target, body } = requestFor(operations[name], input);
    return send(origin, operations[name].method, target, { headers, body: body === "{}" ? "" : body });
  }
  async function call(name, input = {}) {
    const { status, text } = await ask(name, input);
    if (status >= 300) throw new Error(`${name} answered ${status}: ${text}`);
    return JSON.parse(text);
  }
  const finished = ({ id }) => until(async () => (await call("getJob", { id })).endedAt && id, 200);
  const [incident] = (await call("listIncidents")).items;
  const collection = incident.collectionId;
  const job = await finished(await call("startExport", { id: collection }));
  const ids = { collection, link: incident.resourceId, visit: incident.visitId, incident: incident.id, job };
  return { ...ids, site, ask, call, finished };
}

async function faultOf(world, name) {
  const { path, status: success = 200, output } = operations[name];
  const id = idFor(world, path);
  const { status, text } = await world.ask(name, { id, ...(await SAMPLES[name]?.(world)) });
  const expected = REFUSED[name] ?? success;
  if (status !== expected) {
    const remedy = SAMPLES[name] ? "" : ` If it needs input, add \`${name}: (world) => input\` to test/api/samples.ts.`;
    return `${name} answered ${status}, not ${expected}: ${text}${remedy}`;
  }
  const error = REFUSED[name] ? undefined : output.safeParse(JSON.parse(text)).error;
  return error && `${name} did not answer as its description says: ${error.message}`;
}

test("every operation answers a plain client as its description says", async () => {
  const world = await makeWorld();
  const names = inOrder(operations);
  const faults = [];
  for (const name of names) faults.push(await faultOf(world, name).catch(({ message }) => `${name}: ${message}`));
  expect(faults.filter(Boolean)).toEqual([]);
  expect(Object.keys({ ...SAMPLES, ...REFUSED }).filter((name) => !names.includes(name))).toEqual([]);
});

test("a body may come in chunks, and the console takes a form that has none", async () => {
  const { origin, headers } = await served(testCli());
  const chunked = { headers: { ...headers, "Transfer-Encoding": "chunked" }, version: "1.1" };
  const body = '8\r\n{"name":\r\n9\r\n"Guides"}\r\n0\r\n\r\n';
  expect((await send(origin, "POST", "/v1/collections", { ...chunked, body })).status).toBe(201);
  expect((await send(origin, "POST", "/sign-out", { headers: { Origin: origin } })).status).toBeLessThan(500);
});

test("token revoke works through --server", async () => {
  const cli = testCli();
  const [{ id }] = (await cli.run("token", "create", "--role", "viewer")).rows;
  const { origin, headers } = await served(cli);
  cli.environment.LINKDRIFT_TOKEN = headers.Authorization.split(" ")[1];
  expect(await cli.text("token", "revoke", id, "--server", origin)).toMatchObject({ status: 0 });
  expect((await cli.run("token", "list")).rows.map((row) => row.id)).not.toContain(id);
});
