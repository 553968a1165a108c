// A worklist, as its owner and the curators see it.
import type { Child } from "hono/jsx";
import { Outside } from "../../../console/ui/address.tsx";
import { Copyable } from "../../../console/ui/copy.tsx";
import { Badge, Card, Empty, Facts, Pager } from "../../../console/ui/page.tsx";
import { dayOf } from "../../../console/ui/time.tsx";
import { isMasked, MASK } from "../../../page/credentials.ts";
import { groupBy } from "../../../ports/many.ts";
import type { Paged } from "../../../ports/table.ts";
import { explanationOf, faultOf, NO_REPLACEMENT, pageNameOf } from "../wording.ts";
import type { Task } from "../worklist.ts";

/** The sentence, with the link's own words standing out. */
function Words({ text = "", sentence = text }: Task): Child {
  const at = text ? sentence.indexOf(text) : -1;
  if (at < 0) return <span dir="auto">{text || sentence}</span>;
  return (
    <span dir="auto">
      {sentence.slice(0, at)}
      <mark>{text}</mark>
      {sentence.slice(at + text.length)}
    </span>
  );
}

function Remedy({ newUrl, archivedUrl, text, citedAs }: Task): Child {
  if (!newUrl) {
    return (
      <p>
        {NO_REPLACEMENT} {archivedUrl && <Outside url={archivedUrl}>See an archived copy</Outside>}
      </p>
    );
  }
  return (
    <>
      <Copyable text={newUrl} about={`the new address for ${text ?? citedAs}`} />
      {isMasked(newUrl) && <p class="hint">{MASK} stands for a password or key. Put the real one in its place.</p>}
    </>
  );
}

function TaskItem({ task, isForCurator }: { task: Task; isForCurator?: boolean }): Child {
  const { text, sentence, citedAs, newUrl, since, resourceId } = task;
  return (
    <li class="stack">
      <p>
        <Badge tone={newUrl ? "warn" : "bad"}>{faultOf(task)}</Badge> {explanationOf(task)}{" "}
        {since && <span class="hint">Since {dayOf(since)}.</span>}{" "}
        {isForCurator && <a href={`/resources/${resourceId}`}>See the link</a>}
      </p>
      <Facts
        facts={{
          "Look for": (text || sentence) && <Words {...task} />,
          // Whoever has the old address now may mean harm, so it is not a link.
          "It points to": <span class="address">{citedAs}</span>,
          [newUrl ? "Change it to" : "What to do"]: <Remedy {...task} />,
        }}
      />
    </li>
  );
}

function PageCard({ tasks, isForCurator }: { tasks: readonly Task[]; isForCurator?: boolean }): Child {
  const [first] = tasks as [Task];
  const { citingUrl, editUrl, recordId, citedBy } = first;
  const name = pageNameOf(first);
  const hint = citingUrl ? <Outside url={citingUrl} /> : citedBy && recordId && `Record ${recordId}`;
  const edit = editUrl && (
    <Outside url={editUrl}>
      Edit this page<span class="unseen">: {name}</span>
    </Outside>
  );
  return (
    <Card title={<span dir="auto">{name}</span>} hint={hint} actions={edit}>
      <ul class="list">
        {tasks.map((task) => (
          <TaskItem task={task} isForCurator={isForCurator} />
        ))}
      </ul>
    </Card>
  );
}

export function Tasks({ items, cursor, isForCurator }: Paged<Task> & { isForCurator?: boolean }): Child {
  return (
    <div class="stack loose worklist">
      {items.length === 0 && <Empty title="There is nothing to mend" />}
      {[...groupBy(items, ({ pageId }) => pageId).values()].map((tasks) => (
        <PageCard tasks={tasks} isForCurator={isForCurator} />
      ))}
      <Pager cursor={cursor} />
    </div>
  );
}
