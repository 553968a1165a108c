import type { Child } from "hono/jsx";
import { counted } from "../../stats/figures.ts";
import type { Citation } from "../../store/records/citation.ts";
import { Outside, shortAddress } from "./address.tsx";
import { Card } from "./page.tsx";

const MOST_SHOWN = 25;

function Citing({ citation, url }: { citation: Citation; url: string }): Child {
  const { cited, source, recordId, title, owner } = citation;
  const details = [
    recordId && `Record ${recordId}`,
    source && `From ${shortAddress(source)}`,
    owner && `Looked after by ${owner}`,
  ].filter(Boolean);
  return (
    <li>
      <div dir="auto">{citation.url ? <Outside url={citation.url}>{title}</Outside> : (title ?? details.shift())}</div>
      <div class="hint">{details.join(" · ")}</div>
      {cited !== url && (
        <div class="hint">
          Cited as <Outside url={cited} />
        </div>
      )}
    </li>
  );
}

/** `url` is the link's own address, and `citations` may be only the first of them. */
type Props = Readonly<{ citations: readonly Citation[]; citationCount: number; url: string }>;

/** Where a link is cited. */
export function Citations({ citations, citationCount, url }: Props): Child {
  const known = citations.filter((one) => one.cited !== url || (one.source ?? one.recordId ?? one.title ?? one.url));
  const more = Math.max(0, known.length - MOST_SHOWN) + Math.max(0, citationCount - citations.length);
  return (
    <Card title="Where it is cited">
      {known.length === 0 ? (
        <p class="hint">It came with no record of what cites it.</p>
      ) : (
        <ul class="list">
          {known.slice(0, MOST_SHOWN).map((citation) => (
            <Citing citation={citation} url={url} />
          ))}
        </ul>
      )}
      {more > 0 && <p class="hint">And in {counted(more, "more place")}.</p>}
    </Card>
  );
}
