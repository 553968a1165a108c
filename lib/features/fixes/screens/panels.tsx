// Where other screens lead on to the fixes.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { mayCurate } from "../../../console/collections/frame.tsx";
import type { Ctx } from "../../../console/env.ts";
import type { LinkInCollection } from "../../../console/slots.ts";
import { Callout, Card, Disclosure } from "../../../console/ui/page.tsx";
import { isMasked } from "../../../page/credentials.ts";
import { SYSTEMS } from "../writers/index.ts";
import { ConnectForm } from "./connections.tsx";
import { PreviewButton } from "./run.tsx";

export async function toFixPanel(c: Ctx, { link, collection }: LinkInCollection): Promise<Child> {
  if (!mayCurate(collection) || !(link.mergedInto ?? link.formerUrls[0]) || isMasked(link.url)) return null;
  const { items } = await c.var.call("listCitations", { id: collection.id, url: link.url, state: "to-fix", limit: 1 });
  return (
    items.some(({ citingUrl, recordId }) => citingUrl || recordId) && (
      <Callout action={<PreviewButton collection={collection} />}>
        Readers still meet the old address where this link is cited. The next step is to mend it there.
      </Callout>
    )
  );
}

type AboutSource = Readonly<{ collection: CollectionView; source: Readonly<{ id: string }> }>;

export async function connectionCard(c: Ctx, { collection, source }: AboutSource): Promise<Child> {
  if (!mayCurate(collection)) return null;
  const { items } = await c.var.call("listConnections", { id: collection.id });
  const connection = items.find((one) => one.source === source.id);
  if (!connection) return null;
  const { label } = SYSTEMS[connection.system];
  if (connection.connectedAt)
    return (
      <Card
        title="Writing fixes back"
        hint={`It is connected to ${label}.`}
        actions={<PreviewButton collection={collection} />}
      />
    );
  return (
    <Card
      title="Writing fixes back"
      hint="With a credential, linkdrift can mend links here for you, and read what is private."
    >
      <Disclosure summary={`Connect to ${label}`}>
        <ConnectForm collection={collection} connection={connection} next="scan" />
      </Disclosure>
    </Card>
  );
}
