/** Runs a step of a job inside a larger one: what it yields goes through `place`, and its result is passed on. */
export async function* within<Inner, Outer, Result>(
  step: AsyncGenerator<Inner, Result>,
  place: (progress: Inner) => Iterable<Outer> | AsyncIterable<Outer>,
): AsyncGenerator<Outer, Result> {
  try {
    for (;;) {
      const next = await step.next();
      if (next.done) return next.value;
      yield* place(next.value);
    }
  } finally {
    await step.return(undefined as Result);
  }
}
