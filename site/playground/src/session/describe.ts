/** An error's message, as the start of a sentence. */
export function describe(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^./, (first) => first.toUpperCase());
}
