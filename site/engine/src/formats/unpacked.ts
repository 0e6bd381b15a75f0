/** Refuses a compressed file that unpacks to far more than real ones do. */
export function checkUnpacked(size: number, file: Blob): void {
  if (size <= Math.max(64 << 20, 200 * file.size)) return;
  throw new Error(
    "it unpacks to more than 64 MB and 200 times its size, which is the limit; unpack it, or save it as CSV",
  );
}

export async function gunzip(file: Blob): Promise<Blob> {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    checkUnpacked(size, file);
    parts.push(read.value);
  }
  return new Blob(parts);
}
