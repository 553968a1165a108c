import type { Child } from "hono/jsx";
import { counted } from "../../stats/figures.ts";
import type { Citation } from "../../store/records/resource.ts";
import { Outside, shortAddress } from "./address.tsx";
import { Card } from "./page.tsx";

const MOST_SHOWN = 25;

function Citing({ citation, url }: { citation: Citation; url: string }): Child {
  const { cited, source, recordId, title } = citation;
  const details = [recordId && `Record ${recordId}`, source && `From ${shortAddress(source)}`].filter(Boolean);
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

/** Where a link is cited. `url` is the link's own address. */
export function Citations({ citations, url }: { citations: readonly Citation[]; url: string }): Child {
  const known = citations.filter((one) => one.cited !== url || (one.source ?? one.recordId ?? one.title ?? one.url));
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
      {known.length > MOST_SHOWN && <p class="hint">And in {counted(known.length - MOST_SHOWN, "more place")}.</p>}
    </Card>
  );
}
