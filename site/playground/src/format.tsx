import type { SpillStorage } from "ebbgraph";

export const SPILL_PLACES: Record<SpillStorage, string> = {
  file: "a temporary file",
  opfs: "the browser’s file storage (OPFS)",
  buffers: "buffers outside the module’s memory",
};

const UNITS = ["B", "KiB", "MiB", "GiB"];

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatNumber(value: number): string {
  return (value < 100 ? threeDigits : whole).format(value);
}

export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${whole.format(count)} ${count === 1 ? one : many}`;
}

export function formatGraphSize(vertices: number, edges: number): string {
  return `${formatCount(vertices, "vertex", "vertices")} and ${formatCount(edges, "edge")}`;
}

export function formatBytes(bytes: number): string {
  let unit = 0;
  while (unit < UNITS.length - 1 && bytes >= 1024 ** (unit + 1)) unit++;
  return `${formatNumber(bytes / 1024 ** unit)} ${UNITS[unit]}`;
}

export function formatTime(ms: number): string {
  if (ms >= 1000) return `${formatNumber(ms / 1000)}\u00a0s`;
  // Browsers round their clocks to a tenth of a millisecond at best.
  return ms < 0.05 ? "under 0.1 ms" : `${formatNumber(Math.round(ms * 10) / 10)}\u00a0ms`;
}

/** A size, rounded for reading, with the exact figure behind it. */
export function Bytes({ value }: { value: number | null | undefined }) {
  if (value == null) return <span class="no-figure">–</span>;
  return (
    <data value={value} title={formatCount(value, "byte")}>
      {formatBytes(value)}
    </data>
  );
}
