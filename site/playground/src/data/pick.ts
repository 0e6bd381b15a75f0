/** Lets the visitor choose files. */
export function pick(options: { multiple?: boolean }, take: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.onchange = () => take([...(input.files ?? [])]);
  input.click();
}
