// The fields for how links are watched, which a collection and a single link both have.

import type { Child } from "hono/jsx";
import type { InputOf } from "../../app/registry.ts";
import type { Sensitivity } from "../../judge/terms.ts";
import type { Watching } from "../../store/records/collection.ts";
import { DEFAULT_EVERY_HOURS } from "../../store/schedule.ts";
import type { Saved } from "../frame/edits.ts";
import type { Edits } from "../frame/submit.ts";
import { useViewing } from "../frame/viewing.ts";
import { Checkbox, Field, Select, splitRefusal } from "./form.tsx";

const SENSITIVITY_WORDS: Readonly<Record<Sensitivity, string>> = {
  quiet: "Only the clearest breaks of habit",
  normal: "When a page breaks its habit",
  "every-change": "On every change",
};
const SILENCE_WORDS = { true: "Raise an alert", false: "Say nothing" } as const;

/** For a link, `inherited` is its collection's settings. */
export function WatchingFields({ own, inherited }: { own: Watching; inherited?: Watching }): Child {
  const { refused } = useViewing();
  const isUnmatched = refused && ["watch", "ignore"].includes(splitRefusal(refused).field ?? "");
  const usual = inherited ? "As the collection" : "Default";
  const { everyHours = DEFAULT_EVERY_HOURS, sensitivity = "normal", silence = true } = inherited ?? {};
  return (
    <>
      <Field
        name="everyHours"
        label="Hours between visits"
        type="number"
        min={1}
        step="any"
        value={own.everyHours}
        hint={`${usual}: ${everyHours}. A week is 168.`}
      />
      <Select
        name="sensitivity"
        label="When to alert"
        value={own.sensitivity}
        options={[
          ["", `${usual}: ${SENSITIVITY_WORDS[sensitivity].toLowerCase()}`],
          ...Object.entries(SENSITIVITY_WORDS),
        ]}
      />
      <Select
        name="silence"
        label="When a lively page goes quiet"
        value={String(own.silence ?? "")}
        options={[["", `${usual}: ${SILENCE_WORDS[`${silence}`].toLowerCase()}`], ...Object.entries(SILENCE_WORDS)]}
      />
      <Field
        name="phrases"
        label="Phrases that must stay on the page"
        rows={2}
        value={own.phrases?.join("\n")}
        hint="One a line."
      />
      <Field
        name="watch"
        label="Watch only this part"
        value={own.watch}
        placeholder={inherited?.watch}
        hint="A CSS selector, such as main or #holdings. For one link, choose the passage on its Compare tab instead."
      />
      <Field
        name="ignore"
        label="Ignore these parts"
        value={own.ignore}
        placeholder={inherited?.ignore}
        hint="A CSS selector too. After a change here or above, healthy pages are learnt afresh."
      />
      {isUnmatched && <Checkbox name="force" label="Force" hint="The part is yet to come, or is on other pages." />}
    </>
  );
}

export function savedWatching({ everyHours, sensitivity, silence, phrases, watch, ignore }: Watching): Saved {
  return { everyHours, sensitivity, silence: silence?.toString(), phrases, watch, ignore };
}

/** An emptied field clears its setting. */
export function watchingIn(form: Edits): InputOf<"updateResource">["watching"] {
  const phrases = form.lines("phrases");
  return form.edited({
    everyHours: form.number("everyHours") ?? null,
    sensitivity: form.choice<Sensitivity | "">("sensitivity") || null,
    silence: form.text("silence") ? form.text("silence") === "true" : null,
    phrases: phrases.length > 0 ? phrases : null,
    watch: form.optional("watch") ?? null,
    ignore: form.optional("ignore") ?? null,
  });
}
