// A wiki's pages, through its action API with a bot password.
import { z } from "zod";
import { MINUTE_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Home } from "../../../settings/home.ts";
import { ServiceBusyError } from "../../../web/contract.ts";
import { jsonOf } from "../../../web/service.ts";
import { apiOf, type Caller, type Credential, formPost, mediaWikiCaller, withoutSecret } from "../../sources/index.ts";
import { EditedMeanwhile, inUtf8, NotWritable, pageIsGone, type SystemWriter } from "./writer.ts";

const failure = z.object({ error: z.object({ code: z.string(), info: z.string() }).optional() });
const user = z.object({ query: z.object({ userinfo: z.object({ rights: z.array(z.string()) }) }) });
const revision = z.object({
  revid: z.number(),
  slots: z.object({ main: z.object({ contentmodel: z.string(), content: z.string() }) }),
});
const latest = z.object({
  curtimestamp: z.string(),
  query: z.object({
    tokens: z.object({ csrftoken: z.string() }),
    pages: z.array(z.object({ revisions: z.array(revision).optional() })),
  }),
});
const saved = z.object({
  edit: z.object({ result: z.string(), oldrevid: z.number().optional(), newrevid: z.number().optional() }),
});

const SOMEONE_WAS_FIRST = ["editconflict", "pagedeleted", "missingtitle", "nosuchpageid"];

export function mediaWikiWriter({ web, clock }: Home, credential: Credential, url: string): SystemWriter {
  const api = apiOf(url);
  let session: Promise<Caller> | undefined;

  async function ask<T>(fields: Readonly<Record<string, string>>, shape: z.ZodType<T>): Promise<T> {
    session ??= mediaWikiCaller(web, api, credential).catch((error) => {
      session = undefined;
      throw error instanceof RefusalError ? new RefusalError("unauthorized", error.message) : error;
    });
    // Without `assert`, a session that has run out would edit under the server's IP address.
    const reply = await (await session)(
      formPost(api, { format: "json", formatversion: "2", assert: "user", ...fields }),
    );
    const { error } = jsonOf(reply, "The wiki", failure);
    if (!error) return jsonOf(reply, "The wiki", shape);
    if (SOMEONE_WAS_FIRST.includes(error.code)) throw new EditedMeanwhile();
    const message = `The wiki refused: ${withoutSecret(error.info, credential)}`;
    if (error.code === "ratelimited") throw new ServiceBusyError(message, clock.nowMs() + MINUTE_MS);
    if (error.code === "assertuserfailed") session = undefined;
    throw new RefusalError("forbidden", message);
  }

  const read = (which: Readonly<Record<string, string>>): Promise<z.infer<typeof latest>> =>
    ask(
      {
        action: "query",
        meta: "tokens",
        curtimestamp: "1",
        prop: "revisions",
        rvprop: "ids|content",
        rvslots: "main",
        ...which,
      },
      latest,
    );

  return {
    async verify() {
      const { query } = await ask({ action: "query", meta: "userinfo", uiprop: "rights" }, user);
      if (!query.userinfo.rights.includes("edit"))
        throw new RefusalError("forbidden", 'This bot password may not edit. Give it the grant "Edit existing pages".');
    },
    async open(pageid) {
      const { query, curtimestamp } = await read({ pageids: pageid });
      const [base] = query.pages[0]?.revisions ?? [];
      if (!base) throw pageIsGone();
      const { contentmodel, content } = base.slots.main;
      if (contentmodel !== "wikitext") throw new NotWritable("The page is not written in wikitext.");

      const save = async (bytes: Uint8Array, summary: string): Promise<Uint8Array> => {
        const { edit } = await ask(
          {
            ...{ action: "edit", pageid, text: Buffer.from(bytes).toString(), summary, minor: "1", nocreate: "1" },
            ...{ baserevid: String(base.revid), starttimestamp: curtimestamp, watchlist: "nochange" },
            token: query.tokens.csrftoken,
          },
          saved,
        );
        if (edit.result !== "Success")
          throw new RefusalError("forbidden", "The wiki's filters stopped the edit, or ask for a CAPTCHA.");
        // The wiki merges an edit with one that came just before it. Undo must then take the page for edited.
        if (edit.oldrevid !== base.revid) return bytes;
        const { pages } = (await read({ revids: String(edit.newrevid) })).query;
        return Buffer.from(pages[0]?.revisions?.[0]?.slots.main.content ?? bytes);
      };
      return { ...inUtf8(content), syntax: "wikitext", scanned: { key: pageid, version: String(base.revid) }, save };
    },
  };
}
