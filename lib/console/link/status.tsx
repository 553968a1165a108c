// What a link's overview says first: how it stands, and what a curator can do about that.
import type { Child } from "hono/jsx";
import { isPermalink } from "../../formats/links/readdress.ts";
import { PROBLEM_WORDS } from "../../judge/problems.ts";
import { collectionPath, mayCurate } from "../collections/frame.tsx";
import { VOUCH } from "../collections/links.tsx";
import type { LinkInCollection } from "../slots.ts";
import { Outside } from "../ui/address.tsx";
import { PostButton } from "../ui/form.tsx";
import { Callout } from "../ui/page.tsx";
import { toneOf } from "../ui/terms.tsx";
import { Moment, withLocalTimes } from "../ui/time.tsx";
import { linkPath } from "./frame.tsx";

export function StatusCallout({ link, collection }: LinkInCollection): Child {
  const { incident, unconfirmed, vouched, health, reasons, movedTo } = link;
  const button = (label: string, path: string, action?: string): Child =>
    mayCurate(collection) && (
      <PostButton action={collectionPath(collection, path)} fields={{ action, ids: link.id, back: linkPath(link) }}>
        {label}
      </PostButton>
    );
  const found = incident ?? unconfirmed;
  const open = found && (
    <a class="button" href={`/incidents/${found.id}`}>
      Open the incident
    </a>
  );
  if (link.mergedInto) {
    return (
      <Callout>
        This link was replaced with <Outside url={link.mergedInto} />, which the collection watches already. Resuming it
        takes that back.
      </Callout>
    );
  }
  if (incident) {
    return (
      <Callout tone={toneOf(incident.problem)} action={open}>
        {PROBLEM_WORDS[incident.problem].description}
      </Callout>
    );
  }
  if (health === "suspect") {
    return (
      <Callout tone="warn" action={open}>
        {withLocalTimes(reasons.join(" "))} A later visit will confirm or clear this.
      </Callout>
    );
  }
  if (health === "unchecked") {
    return (
      <Callout action={button(VOUCH, "/links/actions", "vouch")}>
        {withLocalTimes(reasons.join(" "))} Open the link to check it by eye.
      </Callout>
    );
  }
  if (vouched) {
    return (
      <Callout tone="good" action={button("Take that back", "/links/actions", "unvouch")}>
        We cannot check this page, but <strong>{vouched.by}</strong> looked and found it fine. That holds until{" "}
        <Moment at={vouched.until} />, unless a visit finds it broken.
      </Callout>
    );
  }
  if (!movedTo) return null;
  return isPermalink(link.url) ? (
    <Callout>
      This permalink leads to <Outside url={movedTo} />
    </Callout>
  ) : (
    <Callout action={health === "healthy" && button("Accept the new address", "/moves")}>
      The page has moved for good to <Outside url={movedTo} />
    </Callout>
  );
}
