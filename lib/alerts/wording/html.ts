// A message as HTML mail. Styles are inline and nothing is loaded, since mail programs allow little else.
import { html } from "hono/html";
import { type Action, andMore, cutToFit, type Item, type Message } from "./message.ts";
import { type Footer, isAboutOne, MAIL_PART_BYTES } from "./text.ts";

type Html = ReturnType<typeof html>;

const INK = "#1f2933";
const MUTED = "#52606d";
const RULE = "#d9dee4";
const LINK = "#1d4f91";
const PROBLEM = "#a3261c";
const NOTICE = "#1b6b45";

const colourOf = (item: Item): string => (item.isNotice ? NOTICE : PROBLEM);

const link = (href: string, text: string): Html => html`<a href="${href}" style="color:${LINK}">${text}</a>`;

const paragraph = (text?: string): Html | undefined => (text ? html`<p style="margin:12px 0">${text}</p>` : undefined);

const button = (href: string, text: string): Html =>
  html`<p style="margin:20px 0 0"><a href="${href}" style="display:inline-block;padding:10px 18px;border-radius:6px;background:${LINK};color:#fff;font-weight:600;text-decoration:none">${text}</a></p>`;

const inlineAction = (action: Action): Html =>
  "url" in action ? link(action.url, action.label) : html`${action.label}: <code>${action.command}</code>`;

const address = (item: Item): Html =>
  html`<div style="font-size:14px;color:${MUTED};word-break:break-all">${item.href ? link(item.href, item.address) : item.address}</div>`;

const fact = ({ name, value }: Item["facts"][number]): Html =>
  html`<p style="margin:8px 0;padding-left:12px;border-left:3px solid ${RULE}"><span style="font-size:13px;color:${MUTED}">${name}</span><br><span dir="auto">${value}</span></p>`;

const details = (item: Item): Html =>
  html`${address(item)}${paragraph(item.sentences.join(" "))}${item.facts.map(fact)}`;

const listedItem = (item: Item): Html =>
  html`<div style="padding:12px 0;border-top:1px solid ${RULE}">
<div><b style="color:${colourOf(item)}">${item.label}</b>${item.title && html` · <b dir="auto">${item.title}</b>`}</div>
${details(item)}
${item.incidentUrl && html`<div style="font-size:14px">${link(item.incidentUrl, "Open the incident")}</div>`}
</div>`;

function countTable({ counts }: Message): Html | undefined {
  const rows = counts.map(
    ({ label, count }) =>
      html`<tr><td align="right" style="padding:1px 12px 1px 0"><b>${count}</b></td><td>${label}</td></tr>`,
  );
  return rows.length > 0
    ? html`<table role="presentation" style="margin:12px 0;font-size:16px">${rows}</table>`
    : undefined;
}

function mainAction(message: Message): Html {
  const incidentUrl = isAboutOne(message) && message.items[0]?.incidentUrl;
  if (incidentUrl) return button(incidentUrl, "Open the incident");
  const { action } = message;
  return "url" in action
    ? button(action.url, action.label)
    : html`<p style="margin:20px 0 0">${inlineAction(action)}</p>`;
}

const page = (message: Message, footer: Footer): Html =>
  html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${message.subject}</title></head>
<body style="margin:0;padding:16px 8px;background:#f4f5f7;color:${INK};font:16px/1.5 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;overflow-wrap:anywhere">
<div style="max-width:600px;margin:0 auto;padding:24px;background:#fff;border-radius:8px;border-top:4px solid ${message.items[0] ? colourOf(message.items[0]) : RULE}">
<div style="font-size:14px;color:${MUTED}">linkdrift · ${message.collection}</div>
<h1 style="margin:4px 0 8px;font-size:22px;line-height:1.3">${message.heading}</h1>
${paragraph(message.intro)}${countTable(message)}
${message.items.map(isAboutOne(message) ? details : listedItem)}
${paragraph(andMore(message, message.items.length))}${mainAction(message)}
</div>
<p style="max-width:600px;margin:12px auto;font-size:13px;color:${MUTED}">${footer.reason} ${footer.action && inlineAction(footer.action)}</p>
</body></html>`;

export const mailHtml = (whole: Message, footer: Footer): string =>
  cutToFit(whole, MAIL_PART_BYTES, (message) => String(page(message, footer)));
