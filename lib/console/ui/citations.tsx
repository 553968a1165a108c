import type { Child } from "hono/jsx";
import type { CitationView } from "../../app/citations.ts";
import { counted } from "../../stats/figures.ts";
import { Outside, shortAddress } from "./address.tsx";
import { Copyable } from "./copy.tsx";
import { Card, Disclosure } from "./page.tsx";

const SHOWN_AT_FIRST = 3;
const MOST_SHOWN = 25;

/** The link's words, marked within their sentence where that is known. */
function Words({ citation: { text, sentence = text } }: { citation: CitationView }): Child {
  if (!sentence) return null;
  const at = text ? sentence.indexOf(text) : -1;
  if (!text || at < 0) return <p dir="auto">“{text ?? sentence}”</p>;
  return (
    <p dir="auto">
      “{sentence.slice(0, at)}
      <strong>{text}</strong>
      {sentence.slice(at + text.length)}”
    </p>
  );
}

function Citing({ citation, url }: { citation: CitationView; url: string }): Child {
  const { cited, source, recordId, title, owner, editUrl, newUrl } = citation;
  // A page that can be opened for editing needs no number, nor the address of the API that it was read through.
  const details = [
    !editUrl && recordId && recordId !== citation.url && `Record ${recordId}`,
    !editUrl && source && `From ${shortAddress(source)}`,
    owner && `Looked after by ${owner}`,
  ].filter(Boolean);
  return (
    <li>
      <div dir="auto">{citation.url ? <Outside url={citation.url}>{title}</Outside> : (title ?? details.shift())}</div>
      <Words citation={citation} />
      <div class="hint">{details.join(" · ")}</div>
      {cited !== url && (
        <div class="hint">
          Cited as <Outside url={cited} />
        </div>
      )}
      {newUrl && (
        <>
          <div class="hint">It should now read</div>
          <Copyable text={newUrl} about={`the new address for ${title ?? cited}`} />
        </>
      )}
      {editUrl && (
        <Outside url={editUrl}>
          Edit the page<span class="unseen"> {title}</span>
        </Outside>
      )}
    </li>
  );
}

/** `url` is the link's own address, and `citations` may be only the first of them. */
type Props = Readonly<{ citations: readonly CitationView[]; citationCount: number; url: string }>;

/** Where a link is cited. */
export function Citations({ citations, citationCount, url }: Props): Child {
  const known = citations.filter((one) => one.cited !== url || (one.source ?? one.recordId ?? one.title ?? one.url));
  const more = Math.max(0, known.length - MOST_SHOWN) + Math.max(0, citationCount - citations.length);
  const items = known.slice(0, MOST_SHOWN).map((citation) => <Citing citation={citation} url={url} />);
  const rest = items.slice(SHOWN_AT_FIRST);
  const beyond = more > 0 && <p class="hint">And in {counted(more, "more place")}.</p>;
  return (
    <Card title="Where it is cited">
      {known.length === 0 ? (
        <p class="hint">It came with no record of what cites it.</p>
      ) : (
        <ul class="list">{items.slice(0, SHOWN_AT_FIRST)}</ul>
      )}
      {rest.length === 0 ? (
        beyond
      ) : (
        <Disclosure summary={`Show ${counted(rest.length, "other place")}`}>
          <ul class="list">{rest}</ul>
          {beyond}
        </Disclosure>
      )}
    </Card>
  );
}
