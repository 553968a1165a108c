import { type Failure, failureOf } from "../../app/failure.ts";
import { CatalogueUnreadyError } from "../../store/catalogue/unready.ts";
import { rebuildingWords } from "../collections/rebuilding.tsx";
import type { Ctx } from "../env.ts";
import { Empty } from "../ui/page.tsx";
import { show, showBare } from "./screen.tsx";

const TITLES: Readonly<Record<Failure["status"], string>> = {
  400: "That cannot be done",
  401: "Please sign in",
  403: "You may not do that",
  404: "Not found",
  409: "Something changed meanwhile",
  413: "That is too large",
  429: "Too many attempts",
  500: "Something went wrong",
  502: "Another service failed",
  503: "Busy for a moment",
};

export function showError(error: unknown, c: Ctx): Response {
  const { status, detail } = failureOf(error, c.var.deps.home.log);
  const isUnready = error instanceof CatalogueUnreadyError;
  const title = isUnready ? rebuildingWords(error.progress) : TITLES[status];
  // A form that was posted cannot be sent again by a link.
  const { pathname, search } = new URL(c.req.url);
  const again = isUnready && c.req.method === "GET" && (
    <a class="button" href={pathname + search}>
      Look again
    </a>
  );
  const onward = (
    <a class="button" href="/">
      Go to the start
    </a>
  );
  c.status(status);
  if (c.var.actor) {
    const content = (
      <Empty title={title} level={1} action={[again, onward]}>
        {detail}
      </Empty>
    );
    return show(c, { title }, content);
  }
  return showBare(
    c,
    title,
    <>
      <p>{detail}</p>
      <p>{onward}</p>
    </>,
  );
}
