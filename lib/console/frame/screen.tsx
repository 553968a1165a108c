// The page around every screen.

import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { Actor } from "../../app/access.ts";
import { ASSETS } from "../assets/assets.ts";
import type { Ctx } from "../env.ts";
import { PostButton, splitRefusal } from "../ui/form.tsx";
import { withLocalTimes } from "../ui/time.tsx";
import { type Notice, takeNotice } from "./notice.ts";
import { useViewing, ViewingContext } from "./viewing.ts";
import { readersZone } from "./zone.ts";

const SECTIONS = {
  inbox: { label: "Inbox", href: "/" },
  collections: { label: "Collections", href: "/collections" },
  admin: { label: "Admin", href: "/admin" },
} as const;

export type ScreenOptions = Readonly<{ title: string; section?: keyof typeof SECTIONS }>;

function Brand(): Child {
  return (
    <a class="brand" href="/">
      <img src={ASSETS.icon.path} alt="" width="26" height="26" />
      <span>linkdrift</span>
    </a>
  );
}

function Masthead({ actor, section }: { actor: Actor; section: ScreenOptions["section"] }): Child {
  const offered = Object.entries(SECTIONS).filter(([name]) => name !== "admin" || actor.role === "admin");
  return (
    <div class="masthead">
      <Brand />
      <nav aria-label="Main">
        {offered.map(([name, { label, href }]) => (
          <a href={href} aria-current={name === section ? "true" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <div class="account">
        <span class="who">{actor.name}</span>
        <PostButton action="/sign-out" look="quiet">
          Sign out
        </PostButton>
      </div>
    </div>
  );
}

function Notices({ notice }: { notice: Notice | undefined }): Child {
  const { refused } = useViewing();
  if (refused) {
    return (
      <div class="notice bad" role="alert" tabindex={-1} data-announce>
        <p>
          <strong>That did not go through.</strong> {withLocalTimes(splitRefusal(refused).message)}
        </p>
      </div>
    );
  }
  return (
    notice && (
      <div class={`notice ${notice.tone ?? "good"}`} role="status" tabindex={-1} data-announce>
        <p>{notice.text}</p>
        {notice.undo && (
          <PostButton action={notice.undo.action} fields={notice.undo.fields} shortcut="u">
            Undo
          </PostButton>
        )}
      </div>
    )
  );
}

function respond(c: Ctx, title: string, top: Child, kind: "wide" | "bare", content: Child): Response {
  const { deps, refused } = c.var;
  const viewing = { nowMs: deps.home.clock.nowMs(), url: new URL(c.req.url), refused };
  const notice = takeNotice(c);
  // The script loads a screen again if it names the wrong zone. That would lose a notice, or send a form twice.
  const zone = c.req.method === "GET" && kind === "wide" && !notice ? (readersZone().name ?? "UTC") : undefined;
  const page = (
    <ViewingContext.Provider value={viewing}>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{`${refused ? "Error: " : ""}${title} · linkdrift`}</title>
          <link rel="icon" href={ASSETS.icon.path} />
          <link rel="stylesheet" href={ASSETS.styles.path} />
          <script src={ASSETS.script.path} defer />
        </head>
        <body class={kind} data-zone={zone}>
          <header>
            <a class="skip" href="#main">
              Skip to the content
            </a>
            {deps.banner && <p class="banner">{deps.banner}</p>}
            {top}
          </header>
          <main id="main">
            <Notices notice={notice} />
            {content}
          </main>
        </body>
      </html>
    </ViewingContext.Provider>
  );
  return c.html(page.toString());
}

/** A screen for someone who is signed in. Its components must not be asynchronous: load first, then draw. */
export function show(c: Ctx, { title, section }: ScreenOptions, content: Child): Response {
  return respond(c, title, <Masthead actor={c.var.actor} section={section} />, "wide", content);
}

/** A whole screen with no navigation, for someone who has come by a link in a mail and has no account. */
export function showToGuest(c: Ctx, title: string, content: Child): Response {
  const top = (
    <div class="masthead">
      <Brand />
    </div>
  );
  return respond(c, title, top, "wide", content);
}

/** One card under `title`, with no navigation, for someone who may not be signed in. */
export function showBare(c: Ctx, title: string, content: Child): Response {
  const card = (
    <div class="card stack">
      <h1>{title}</h1>
      {content}
    </div>
  );
  return respond(c, title, <Brand />, "bare", card);
}
