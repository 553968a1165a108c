// A screen as it stays in a browser's tab: its forms can be sent at any later time, as they were drawn.
import { selectAll, selectOne } from "css-select";
import { textContent } from "domutils";
import { parseDocument } from "htmlparser2";

function sentBy(control) {
  const { type, value, checked } = control.attribs;
  if (control.name === "textarea") return textContent(control).replaceAll("\n", "\r\n");
  if (control.name === "select")
    return (selectOne("option[selected]", control) ?? selectOne("option", control)).attribs.value;
  if (type === "checkbox") return checked === undefined ? undefined : (value ?? "on");
  return value ?? "";
}

function tabOf(person, { status, text }) {
  const document = parseDocument(text);
  const buttonFor = (label) => selectAll("main button", document).find((one) => textContent(one).startsWith(label));
  return {
    status,
    text: textContent(selectOne("main", document)),
    has: (label) => buttonFor(label) !== undefined,
    /** The values of the fields or tick boxes with this name. */
    values: (name) => selectAll(`[name="${name}"]`, document).map((one) => sentBy(one) ?? one.attribs.value),
    /** Presses the first button that starts with `label`, after `edits`. False unticks a box, and a list ticks several. */
    async press(label, edits = {}) {
      const button = buttonFor(label);
      if (!button) throw new Error(`The screen has no button "${label}".`);
      const form = selectAll("form", document).find((one) => selectAll("button", one).includes(button));
      const fields = {
        ...Object.fromEntries(
          selectAll("input[name], textarea, select", form).map((one) => [one.attribs.name, sentBy(one)]),
        ),
        ...(button.attribs.name && { [button.attribs.name]: button.attribs.value }),
        ...edits,
      };
      const pairs = Object.entries(fields).flatMap(([name, value]) =>
        value === undefined || value === false ? [] : [value].flat().map((one) => [name, one]),
      );
      const reply = await person.post(form.attribs.action, pairs);
      return tabOf(person, reply.location ? await person.get(reply.location) : reply);
    },
  };
}

export const openTab = async (person, path) => tabOf(person, await person.get(path));
