// The question that comes before something that cannot be undone.
import type { Child } from "hono/jsx";
import { Button, Form } from "./form.tsx";
import { Card } from "./page.tsx";

type Props = Readonly<{
  question: string;
  /** The form is sent there again, with its `fields` and with `sure`. */
  action: string;
  fields?: Readonly<Record<string, string>>;
  button: string;
  /** Where Cancel leads. */
  back: string;
  /** What will happen. */
  children: Child;
}>;

export function Confirm({ question, action, fields, button, back, children }: Props): Child {
  return (
    <Card title={question}>
      <p>{children}</p>
      <Form action={action} fields={{ ...fields, sure: "yes" }} class="row">
        <Button look="danger">{button}</Button>
        <a class="button" href={back}>
          Cancel
        </a>
      </Form>
    </Card>
  );
}
