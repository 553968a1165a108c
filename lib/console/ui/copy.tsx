import type { Child } from "hono/jsx";

/** Text to paste elsewhere. One click selects it, and with the script a button copies it. `about` is for screen readers. */
export function Copyable({ text, about }: { text: string; about: string }): Child {
  return (
    <div class="copy">
      <code class="copyable">{text}</code>
      <button type="button" class="button scripted" data-copy>
        <span aria-live="polite">Copy</span>
        <span class="unseen"> {about}</span>
      </button>
    </div>
  );
}
