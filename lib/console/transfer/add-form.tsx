// The one form that takes an address, a pasted list or a file.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { InputOf } from "../../app/registry.ts";
import { readAddress } from "../../formats/links/address.ts";
import { RefusalError } from "../../ports/errors.ts";
import { collectionPath } from "../collections/frame.tsx";
import { type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import type { Posted } from "../frame/submit.ts";
import { uploadIn } from "../frame/uploads.ts";
import { Button, Field, Form } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";

export function AddForm({ collection, action }: Readonly<{ collection: CollectionView; action: string }>): Child {
  return (
    <Card id="add" title="Add a source" hint="linkdrift works out what it is.">
      <Form action={action} upload class="stack">
        <Field
          name="text"
          label="An address, or a pasted list"
          rows={3}
          hint="The address of a site, sitemap, repository, feed or list. Or paste links, one a line."
        />
        <Field
          name="file"
          label="Or a file"
          type="file"
          hint="An export, a spreadsheet, catalogue records or a document."
        />
        <div class="row">
          <Button look="primary">Continue</Button>
          <span class="hint" role="status" data-upload={collectionPath(collection, "/import/upload")} />
        </div>
      </Form>
    </Card>
  );
}

/** `source` is the name of the file that was uploaded. */
export type Given = Readonly<{ upload?: string; source?: string; url?: string; text?: string }>;

export async function givenIn(c: Ctx, form: Posted): Promise<Given> {
  const [text, file] = [form.text("text"), await uploadIn(c, form, idOf(c), "links")];
  if (file && text)
    throw new RefusalError("invalid", "Give either the text or the file, and add the other afterwards.");
  if (file) return { upload: file.upload, source: file.name };
  if (!text) throw new RefusalError("invalid", "text: Give an address, paste a list, or choose a file.");
  const url = /\s/.test(text) ? undefined : readAddress(text).url;
  return url === undefined ? { text } : { url };
}

export async function previewList(c: Ctx, origin: Omit<InputOf<"startImport">, "id">): Promise<Response> {
  const id = idOf(c);
  const job = await c.var.call("startImport", { id, ...origin, dryRun: true });
  return goTo(c, collectionPath({ id }, `/previews/${job.id}`));
}
