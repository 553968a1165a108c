// WordPress's posts and pages, through its REST API with an application password.
import { z } from "zod";
import { RefusalError } from "../../../ports/errors.ts";
import type { Home } from "../../../settings/home.ts";
import type { ServiceReply, ServiceRequest } from "../../../web/contract.ts";
import { jsonOf } from "../../../web/service.ts";
import { type Caller, type Credential, postRoutesOf, routeUrl, wordPressCaller } from "../../sources/index.ts";
import { survivesKses } from "./kses.ts";
import { type Draft, inUtf8, NotWritable, pageIsGone, type SystemWriter } from "./writer.ts";

const raw = z.object({ raw: z.string() });
const postShape = z.object({
  status: z.string(),
  modified_gmt: z.string().nullish(),
  content: raw.optional(),
  title: raw.optional(),
  excerpt: raw.optional(),
  _links: z.record(z.string(), z.unknown()).optional(),
});
const refusal = z.object({ message: z.string() });
const person = z.object({ capabilities: z.record(z.string(), z.unknown()) });

const NOT_SIGNED_IN =
  "WordPress did not accept the user name and application password. Make one under Users, Profile, on a site that is served by HTTPS.";
const FILTERED =
  "WordPress would strip or change other markup in this post if this user saved it. Connect as a user who may post unfiltered HTML, such as an editor.";

function refusalIn(reply: ServiceReply): RefusalError {
  if (reply.status === 401) return new RefusalError("unauthorized", NOT_SIGNED_IN);
  const isJson = reply.headers["content-type"]?.includes("json");
  const { message = "" } = (isJson && refusal.safeParse(jsonOf({ ...reply, status: 200 }, "WordPress")).data) || {};
  return new RefusalError("forbidden", `WordPress refused with HTTP ${reply.status}. ${message.slice(0, 300)}`.trim());
}

export function wordPressWriter({ web }: Home, credential: Credential, root: string): SystemWriter {
  const signedIn = wordPressCaller(web, credential);
  const call: Caller = async (request) => {
    const reply = await signedIn(request);
    if (reply.status === 401 || reply.status === 403) throw refusalIn(reply);
    return reply;
  };
  let routes: string[] | undefined;

  function draftOf(url: string, id: string, reply: ServiceReply): Draft {
    const { status, modified_gmt, content, title, excerpt, _links = {} } = jsonOf(reply, "WordPress", postShape);
    if (status === "trash") throw pageIsGone();
    if (!content) throw new NotWritable("WordPress does not offer the content of this kind of post.");
    // Saving the content puts the title and the excerpt through the filter too.
    const isFiltered = (text: string): boolean =>
      !("wp:action-unfiltered-html" in _links) && ![text, title?.raw ?? "", excerpt?.raw ?? ""].every(survivesKses);
    async function save(bytes: Uint8Array): Promise<Uint8Array> {
      const body = JSON.stringify({ content: Buffer.from(bytes).toString() });
      const request: ServiceRequest = { url, method: "POST", headers: { "content-type": "application/json" }, body };
      return Buffer.from(jsonOf(await call(request), "WordPress", z.object({ content: raw })).content.raw);
    }
    return {
      ...inUtf8(content.raw),
      ...{ syntax: "html", scanned: { key: id, version: String(modified_gmt) }, save },
      objectionTo: (text) => (isFiltered(text) ? FILTERED : undefined),
    };
  }

  return {
    async verify() {
      const reply = await call({ url: routeUrl(root, "wp/v2/users/me", { context: "edit" }) });
      const { capabilities } = jsonOf(reply, "WordPress", person);
      if (!capabilities.edit_published_posts && !capabilities.edit_published_pages)
        throw new RefusalError("forbidden", "This user may not edit published posts. Connect as an editor.");
    },
    async open(id) {
      // A post's id is unique in its site, but only the route of its own kind knows it.
      routes ??= await postRoutesOf(call, root);
      for (const route of routes) {
        const url = routeUrl(root, `${route}/${id}`, { context: "edit" });
        const reply = await call({ url });
        if (reply.status === 404) continue;
        routes = [route, ...routes.filter((other) => other !== route)];
        return draftOf(url, id, reply);
      }
      throw pageIsGone();
    },
  };
}
