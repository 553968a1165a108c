// Before and after as pictures, and the setting that keeps them.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { collectionOf, collectionPath, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { PostButton } from "../../../console/ui/form.tsx";
import { Card } from "../../../console/ui/page.tsx";
import { Moment } from "../../../console/ui/time.tsx";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import { type Band, bandAround, bandWithin, markedPicture, type Side } from "../marked-picture.ts";

type Shown = OutputOf<"getPicture"> & Readonly<{ side: Side; id: string; against?: string }>;

function Figure({ shown: { picture, reason, side, id, against }, band }: { shown: Shown; band: Band }): Child {
  const heading = <h3>{side === "before" ? "Before" : "After"}</h3>;
  if (!picture) {
    return (
      <div>
        {heading}
        <p class="hint">There is no picture. {reason}</p>
      </div>
    );
  }
  const { takenAt, width, height, regions, partsMissing, isCropped } = picture;
  const whole = withQuery(`/visits/${id}/picture/file`, { against, side });
  const { top, height: shownHeight } = bandWithin(height, band);
  return (
    <figure class="picture">
      <figcaption>
        {heading}
        <p class="hint">
          <Moment at={takenAt} />{" "}
          <a href={whole}>
            Full size<span class="unseen"> picture from {side}</span>
          </a>
        </p>
      </figcaption>
      <img
        src={withQuery(whole, { top: String(top), height: String(shownHeight) })}
        width={width}
        height={shownHeight}
        alt={`The page ${side}, with ${counted(regions.length, "changed region")} marked`}
      />
      {(partsMissing > 0 || isCropped) && (
        <p class="hint">
          {partsMissing > 0 && `It lacks ${counted(partsMissing, "part")} that could not be fetched. `}
          {isCropped && "The page is longer than its picture."}
        </p>
      )}
    </figure>
  );
}

export async function picturesCard(
  c: Ctx,
  collection: CollectionView,
  beforeId: string | undefined,
  afterId: string,
): Promise<Child> {
  const load = async (side: Side, id: string, against?: string): Promise<Shown> => ({
    ...{ side, id, against },
    ...(await c.var.call("getPicture", { id, against })),
  });
  const sides = await Promise.all([
    ...(beforeId ? [load("before", beforeId, afterId)] : []),
    load("after", afterId, beforeId),
  ]);
  const pictures = sides.flatMap(({ picture }) => picture ?? []);
  if (pictures.length === 0 && !(await c.var.call("getPictureKeeping", { id: collection.id })).enabled) return null;
  const regions = pictures.flatMap((picture) => picture.regions);
  const marks =
    regions.length > 0
      ? "What went is marked with red dashes, and what came with a green line."
      : "No passage or image differs in the part that is pictured.";
  return (
    <Card title="In pictures" hint={pictures.length === 2 && marks}>
      <div class="halves">
        {sides.map((shown) => (
          <Figure shown={shown} band={bandAround(regions)} />
        ))}
      </div>
    </Card>
  );
}

async function pictureFile(c: Ctx): Promise<Response> {
  const { picture, reason } = await c.var.call("getPicture", { id: idOf(c), against: asked(c, "against") });
  if (!picture) throw new RefusalError("not-found", `There is no picture. ${reason}`);
  const band = { top: Number(asked(c, "top")) || 0, height: Number(asked(c, "height")) || picture.height };
  return c.body(markedPicture(picture, asked(c, "side") === "before" ? "before" : "after", band), 200, {
    "Content-Type": "image/svg+xml",
    "Content-Security-Policy": "sandbox; default-src 'none'; img-src data:; frame-ancestors 'none'",
  });
}

async function settings(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const { enabled } = await c.var.call("getPictureKeeping", { id: collection.id });
  return showCollection(
    c,
    collection,
    "Pictures",
    <Card
      title="A picture of each version"
      hint="Incidents and Compare then show before and after as pictures, with the changes marked."
    >
      <p>
        {enabled ? "This collection keeps pictures." : "This collection keeps no pictures."} A picture needs a browser
        on the server. It takes some seconds, and asks the site for the page's styles and images at the usual pace. It
        is kept as long as its snapshot, and has no bearing on alerts.
      </p>
      <div>
        <PostButton
          action={collectionPath(collection, "/pictures")}
          fields={{ enabled: String(!enabled) }}
          look={enabled ? undefined : "primary"}
        >
          {enabled ? "Stop taking pictures" : "Keep pictures"}
        </PostButton>
      </div>
    </Card>,
  );
}

async function save(c: Ctx, form: Posted): Promise<Response> {
  const { enabled } = await c.var.call("setPictureKeeping", { id: idOf(c), enabled: form.text("enabled") === "true" });
  const notice = enabled
    ? "Each page will be pictured at its next visit."
    : "No more pictures will be taken. Those that there are stay.";
  return goTo(c, collectionPath({ id: idOf(c) }, "/pictures"), notice);
}

export const pictureRoutes = new Hono<ConsoleEnv>()
  .get("/visits/:id/picture/file", pictureFile)
  .get("/collections/:id/pictures", settings)
  .post("/collections/:id/pictures", submit(save, settings));
