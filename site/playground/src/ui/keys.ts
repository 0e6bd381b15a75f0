/** An input method's Enter only accepts what it has composed. Safari ends the composition first, and marks the key as 229. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.isComposing && event.keyCode !== 229;
}

/** The letter that is pressed with Ctrl or ⌘. On a keyboard without Latin letters, it is the one in that key's place. */
export function shortcutOf({
  key,
  code,
  ctrlKey,
  metaKey,
  altKey,
  shiftKey,
}: KeyboardEvent): string | undefined {
  if (!(ctrlKey || metaKey) || altKey || shiftKey) return undefined;
  return (/^[ -~]$/.test(key) ? key : /^Key(.)$/.exec(code)?.[1])?.toLowerCase();
}
