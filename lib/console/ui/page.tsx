// The parts that screens are laid out with.
import type { Child } from "hono/jsx";
import { grouped } from "../../stats/figures.ts";
import { useViewing, withQuery } from "../frame/viewing.ts";

export type Place = Readonly<{ label: string; href: string }>;
export type Tone = "good" | "bad" | "warn" | "info" | "plain";

type HeaderProps = Readonly<{ title: Child; trail?: readonly Place[]; actions?: Child; children?: Child }>;

/** `children` stand under the title. */
export function PageHeader({ title, trail, actions, children }: HeaderProps): Child {
  return (
    <div class="page-header">
      <div>
        {trail && (
          <nav class="trail" aria-label="You are in">
            {trail.map(({ label, href }) => (
              <a href={href}>{label}</a>
            ))}
          </nav>
        )}
        <h1>{title}</h1>
        {children && <div class="lede">{children}</div>}
      </div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export type Tab = Place & Readonly<{ current: boolean; count?: number }>;

type TabsProps = Readonly<{
  label: string;
  tabs: readonly Tab[];
  /** These are the pages under one tab of the row above. */
  isMinor?: boolean;
}>;

export function Tabs({ label, tabs, isMinor }: TabsProps): Child {
  return (
    <nav class={isMinor ? "tabs minor" : "tabs"} aria-label={label}>
      {tabs.map(({ label, href, current, count }) => (
        <a href={href} aria-current={current ? "page" : undefined}>
          {label} {count !== undefined && <span class="count">{grouped(count)}</span>}
        </a>
      ))}
    </nav>
  );
}

type CardProps = Readonly<{ title?: Child; hint?: Child; actions?: Child; id?: string; children?: Child }>;

export function Card({ title, hint, actions, id, children }: CardProps): Child {
  return (
    <section class="card stack" id={id}>
      {title && (
        <div class="card-header">
          <div>
            <h2>{title}</h2>
            {hint && <p class="hint">{hint}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

/** A wide column and a narrow one, which goes below on a phone. */
export function Columns({ aside, children }: { aside: Child; children: Child }): Child {
  return (
    <div class="columns">
      <div class="stack loose">{children}</div>
      <div class="stack loose">{aside}</div>
    </div>
  );
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: Child }): Child {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Something that the reader should know, for as long as it is so. */
export function Callout({ tone = "info", action, children }: { tone?: Tone; action?: Child; children: Child }): Child {
  return (
    <div class={`notice ${tone}`}>
      <p>{children}</p>
      {action}
    </div>
  );
}

type EmptyProps = Readonly<{ title: string; level?: 1 | 2; action?: Child; children?: Child }>;

export function Empty({ title, level = 2, action, children }: EmptyProps): Child {
  return (
    <div class="empty">
      {level === 1 ? <h1>{title}</h1> : <h2>{title}</h2>}
      {children && <p>{children}</p>}
      {action && <div class="row">{action}</div>}
    </div>
  );
}

/** Names and values. One with no value is left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, Child>> }): Child {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          (value === 0 || Boolean(value)) && (
            <div>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Disclosure({ summary, open, children }: { summary: Child; open?: boolean; children: Child }): Child {
  return (
    <details class="disclosure" open={open}>
      <summary>{summary}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}

/** `cursor` is the operation's, and the next page is asked for with `?cursor=`. */
export function Pager({ cursor, children }: { cursor: string | undefined; children?: Child }): Child {
  const { url, refused } = useViewing();
  const later = url.searchParams.has("cursor");
  if (refused || (!cursor && !later && !children)) return null;
  return (
    <div class="pager">
      <span class="hint">{children}</span>
      {later && (
        <a class="button" href={withQuery(url, { cursor: undefined })}>
          First page
        </a>
      )}
      {cursor && (
        <a class="button" rel="next" href={withQuery(url, { cursor })}>
          Next page
        </a>
      )}
    </div>
  );
}

/** While `active`, the script fetches the screen again every few seconds and swaps this part. Then it loads the whole. */
export function Live({ id, active, children }: { id: string; active: boolean; children: Child }): Child {
  const { url, refused } = useViewing();
  const live = active && !refused;
  return (
    <div id={id} class="stack loose" data-live={live ? "" : undefined}>
      {children}
      {live && (
        <noscript>
          <a href={withQuery(url, {})}>Refresh to see how far it has got</a>
        </noscript>
      )}
    </div>
  );
}
