// The one form that takes an address, a pasted list or a file.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { Button, Field, Form } from "../../../console/ui/form.tsx";
import { Card } from "../../../console/ui/page.tsx";

export function AddSource({ collection }: Readonly<{ collection: CollectionView }>): Child {
  return (
    <Card id="add" title="Add a source" hint="linkdrift works out what it is.">
      <Form action={collectionPath(collection, "/sources")} upload class="stack">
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
