// Parts of a screen that show work under way. They are fetched again, ever more slowly, until the work has ended.
import { all } from "./dom.ts";

const WAIT = { firstMs: 500, growth: 1.4, mostMs: 15_000 } as const;

let isLeaving = false;

async function refresh(waitMs: number): Promise<void> {
  const parts = all("[data-live]");
  if (parts.length === 0) return;
  await new Promise((resolve) => setTimeout(resolve, waitMs));
  const reply = document.hidden ? undefined : await fetch(location.href).catch(() => undefined);
  if (reply && reply.status < 500) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of parts) {
      const next = fresh.getElementById(part.id);
      if (!next?.matches("[data-live]")) {
        // The work has ended. A reload shows all that it changed, but would lose what the reader has typed, or
        // cancel the link that they have just followed.
        if (!isLeaving && !document.querySelector("form[data-edited]")) return location.reload();
        return part.replaceWith(next ?? "");
      }
      for (const fallback of all("noscript", next)) fallback.remove();
      if (!part.contains(document.activeElement)) part.replaceWith(next);
    }
  }
  void refresh(Math.min(waitMs * WAIT.growth, WAIT.mostMs));
}

export function keepLivePartsFresh(): void {
  document.addEventListener("input", ({ target }) =>
    (target as HTMLInputElement).form?.setAttribute("data-edited", ""),
  );
  addEventListener("beforeunload", () => {
    isLeaving = true;
  });
  addEventListener("pageshow", () => {
    isLeaving = false;
  });
  void refresh(WAIT.firstMs);
}
