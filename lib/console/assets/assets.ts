// The console's three files. Each path holds a hash of the content, so browsers may keep them for good.

import { Hono } from "hono";
import { loadParts } from "../../features/list.ts";
import { idFrom } from "../../ports/ids.ts";
import baseStyles from "./base.css.text.js";
import script from "./browser/main.ts.text.js";
import partStyles from "./parts.css.text.js";
import screenStyles from "./screens.css.text.js";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect width="32" height="32" rx="8" fill="#14615c"/>
<path d="M6 20c2.5-4 4.5-4 7 0s4.5 3 7-2" fill="none" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/>
<circle cx="24" cy="10" r="3" fill="#ffc857"/></svg>`;

type Asset = Readonly<{ path: string; type: string; body: string }>;

const asset = (extension: string, type: string, body: string): Asset => ({
  path: `/assets/${idFrom(body)}.${extension}`,
  type: `${type}; charset=utf-8`,
  body,
});

const featureStyles = (await loadParts("styles")).map((styles) => styles.default).join("");

export const ASSETS = {
  styles: asset("css", "text/css", baseStyles + partStyles + featureStyles + screenStyles),
  script: asset("js", "text/javascript", script),
  icon: asset("svg", "image/svg+xml", ICON),
} as const;

export const assetRoutes = new Hono().get("/assets/:file", (c) => {
  const found = Object.values(ASSETS).find(({ path }) => path === c.req.path);
  if (!found) return c.text("There is no such file.", 404);
  return c.body(found.body, 200, {
    "Content-Type": found.type,
    "Cache-Control": "public, max-age=31536000, immutable",
  });
});
