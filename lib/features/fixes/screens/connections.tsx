// The forms that take a system's credential.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { Outside } from "../../../console/ui/address.tsx";
import { Button, Field, Form, PostButton } from "../../../console/ui/form.tsx";
import { Card, Disclosure } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import type { ConnectionView } from "../operations/connections.ts";
import { SYSTEMS, type SystemName } from "../writers/index.ts";

type Props = Readonly<{ collection: CollectionView; connection: ConnectionView }>;

type Guide = Readonly<{ user: string; password: string; how(url: string): Child }>;

const GUIDES: Readonly<Record<SystemName, Guide>> = {
  wordpress: {
    user: "WordPress user name",
    password: "Application password",
    how: (api) => (
      <>
        As an editor, open{" "}
        <Outside
          url={
            new URL(
              "wp-admin/profile.php#application-passwords-section",
              api.replace(/(?:index\.php\/)?wp-json\/$/, ""),
            ).href
          }
        >
          your profile in WordPress
        </Outside>
        , add an application password called linkdrift, and paste it here.
      </>
    ),
  },
  mediawiki: {
    user: "Bot's name, such as Ann@linkdrift",
    password: "Bot password",
    how: (api) => (
      <>
        Open <Outside url={new URL("index.php?title=Special:BotPasswords", api).href}>Special:BotPasswords</Outside>,
        make a bot with the grant "Edit existing pages", and paste its name and password here.
      </>
    ),
  },
  koha: {
    user: "Client id",
    password: "Secret",
    how: () =>
      "Make an API key for a staff account that may edit the catalogue. Records are found by the biblionumber in the report or MARC file that you imported.",
  },
};

/** Once it is connected, the fixes are previewed, or with `next` the source is scanned again. */
export function ConnectForm({ collection, connection, next }: Props & Readonly<{ next?: "scan" }>): Child {
  const { source, system, url = "" } = connection;
  const { user, password, how } = GUIDES[system];
  return (
    <Form
      id={`connect-${source}`}
      action={collectionPath(collection, `/fixes/connections/${source}`)}
      fields={{ next }}
    >
      <p>{how(url)}</p>
      {system === "koha" && <Field name="url" label="Address of the staff interface" value={url} required />}
      <Field name="user" label={user} autocomplete="off" required />
      <Field
        name="password"
        label={password}
        type="password"
        autocomplete="new-password"
        required
        hint="It is sent only to that system, and is never shown again."
      />
      <Button look="primary">{next ? "Connect and scan" : "Connect and preview"}</Button>
    </Form>
  );
}

export const ConnectCard = (props: Props): Child => (
  <Card
    title={`Connect to ${props.connection.name}`}
    hint={`With a credential, linkdrift can mend this ${SYSTEMS[props.connection.system].label} for you.`}
  >
    <ConnectForm {...props} />
  </Card>
);

/** `opened` is the source whose form has just been refused. */
export function Connections({
  collection,
  connections,
  opened,
}: Readonly<{ collection: CollectionView; connections: readonly ConnectionView[]; opened?: string }>): Child {
  const forget = ({ source, name }: ConnectionView): Child => (
    <PostButton
      action={collectionPath(collection, `/fixes/connections/${source}/remove`)}
      look="quiet"
      about={`from ${name}`}
    >
      Disconnect
    </PostButton>
  );
  return (
    <Card
      title="Connections"
      hint="WordPress, MediaWiki and Koha are written with a credential. Folders are written by the command linkdrift fix."
    >
      <Table
        caption="Connected systems"
        rows={connections.filter(({ connectedAt }) => connectedAt)}
        columns={[
          { head: "Source", kind: "main", cell: ({ name }) => name },
          { head: "System", cell: ({ system }) => SYSTEMS[system].label },
          {
            head: "Connected",
            cell: ({ connectedAt = "", connectedBy }) => (
              <>
                <Ago at={connectedAt} /> by {connectedBy}
              </>
            ),
          },
          { head: "Actions", kind: "actions", cell: forget },
        ]}
      />
      {connections.map((connection) => (
        <Disclosure
          summary={`${connection.connectedAt ? "Change the credential for" : "Connect to"} ${connection.name}`}
          open={connection.source === opened}
        >
          <ConnectForm collection={collection} connection={connection} />
        </Disclosure>
      ))}
    </Card>
  );
}
