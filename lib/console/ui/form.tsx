// Forms. After a refusal, the fields of the form that was sent hold what was typed.
import { type Child, createContext, useContext } from "hono/jsx";
import type { Refused } from "../env.ts";
import { drawnFields, merged, type Saved } from "../frame/edits.ts";
import { useViewing } from "../frame/viewing.ts";

type Fields = Readonly<Record<string, string | undefined>>;

const FormContext = createContext<Readonly<{ prefix: string; refused?: Refused }>>({ prefix: "" });

/** Operations start a message with the path of the field at fault, whose last name is the form's name for it. */
export function splitRefusal({ message, typed }: Refused): { field?: string; message: string } {
  const [, path = "", rest = ""] = message.match(/^([\w.]+): (.*)$/s) ?? [];
  const field = path.split(".").findLast((name) => typed.has(name));
  return field ? { field, message: rest.charAt(0).toUpperCase() + rest.slice(1) } : { message };
}

function Hidden({ fields = {} }: { fields?: Fields }): Child {
  return Object.entries(fields).map(([name, value]) => value && <input type="hidden" name={name} value={value} />);
}

type FormProps = Readonly<{
  action: string;
  /** A search or a filter is sent by `get`. */
  method?: "get" | "post";
  fields?: Fields;
  /** The stored values that it edits. Its handler reads it with `over`. */
  saved?: Saved;
  upload?: boolean;
  class?: string;
  id?: string;
  children: Child;
}>;

export function Form({ action, method = "post", fields, saved, upload, id, children, ...rest }: FormProps): Child {
  const { refused } = useViewing();
  const path = action.replace(/[?#].*/, "");
  const ours = method === "post" && refused?.action === path ? refused : undefined;
  const again = ours && saved ? { ...ours, typed: merged(ours.typed, saved) } : ours;
  const prefix = id ?? `${method}-${path.split("/").at(-1)}`;
  const enctype = upload ? "multipart/form-data" : undefined;
  return (
    <form id={id} action={action} method={method} enctype={enctype} class={rest.class ?? "stack form"}>
      <FormContext.Provider value={{ prefix, refused: again }}>
        <Hidden fields={fields} />
        {drawnFields(saved ?? {}, ours).map(([name, value]) => (
          <input type="hidden" name={name} value={value} />
        ))}
        {children}
      </FormContext.Provider>
    </form>
  );
}

type Labelled = Readonly<{ name: string; label: string; hint?: Child; required?: boolean }>;
type Value = string | number | undefined;
type Control = Readonly<{
  id: string;
  name: string;
  required?: boolean;
  "aria-describedby"?: string;
  "aria-invalid"?: "true";
}>;

function Labelling(props: Labelled & { value?: Value; draw(control: Control, value: string): Child }): Child {
  const { name, label, hint, required, value = "", draw } = props;
  const { prefix, refused } = useContext(FormContext);
  const id = `${prefix}-${name}`;
  const fault = refused && splitRefusal(refused);
  const error = fault?.field === name ? fault.message : undefined;
  const typed = refused?.typed.get(name);
  const described = [hint && `${id}-hint`, error && `${id}-error`].filter(Boolean).join(" ") || undefined;
  const control = { id, name, required, "aria-describedby": described };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {draw(
        error ? { ...control, "aria-invalid": "true" } : control,
        String(typeof typed === "string" ? typed : value),
      )}
      {error && (
        <p class="error" id={`${id}-error`}>
          {error}
        </p>
      )}
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

type FieldProps = Labelled &
  Readonly<{
    value?: Value;
    type?: "text" | "email" | "search" | "number" | "date" | "file" | "password";
    placeholder?: string;
    autocomplete?: string;
    maxlength?: number;
    min?: number | string;
    max?: number | string;
    step?: "any";
    /** Makes it a text area. */
    rows?: number;
  }>;

export function Field({ name, label, hint, required, value, rows, type = "text", ...more }: FieldProps): Child {
  const draw = (control: Control, text: string): Child =>
    rows ? (
      <textarea {...control} {...more} rows={rows}>
        {text}
      </textarea>
    ) : (
      <input {...control} {...more} type={type} value={type === "file" || type === "password" ? undefined : text} />
    );
  return <Labelling {...{ name, label, hint, required, value, draw }} />;
}

export type Options = readonly (readonly [value: string, label: string])[];

export function Select({ options, ...labelled }: Labelled & { value?: Value; options: Options }): Child {
  const draw = (control: Control, chosen: string): Child => (
    <select {...control}>
      {options.map(([value, label]) => (
        <option value={value} selected={value === chosen}>
          {label}
        </option>
      ))}
    </select>
  );
  return <Labelling {...labelled} draw={draw} />;
}

export function Checkbox({ name, label, hint, required, checked }: Labelled & { checked?: boolean }): Child {
  const { refused } = useContext(FormContext);
  return (
    <label class="tick">
      <input type="checkbox" name={name} required={required} checked={refused ? refused.typed.has(name) : checked} />
      <span>
        {label} {hint && <span class="hint">{hint}</span>}
      </span>
    </label>
  );
}

type ButtonProps = Readonly<{
  look?: "primary" | "quiet" | "danger";
  name?: string;
  value?: string;
  /** A key that presses it. */
  shortcut?: string;
  /** What a screen reader hears after its text, where a list has many such buttons. */
  about?: string;
  children: Child;
}>;

export function Key({ shortcut }: { shortcut?: string }): Child {
  return shortcut && <kbd data-key={shortcut} />;
}

export function Button({ look, name, value, shortcut, about, children }: ButtonProps): Child {
  return (
    <button type="submit" class={`button ${look ?? ""}`} name={name} value={value} aria-keyshortcuts={shortcut}>
      {children}
      {about && <span class="unseen"> {about}</span>}
      <Key shortcut={shortcut} />
    </button>
  );
}

/** A form that is one button. */
export function PostButton({ action, fields, ...button }: ButtonProps & { action: string; fields?: Fields }): Child {
  return (
    <form class="inline" action={action} method="post">
      <Hidden fields={fields} />
      <Button {...button} />
    </form>
  );
}
