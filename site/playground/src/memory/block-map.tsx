import "./details.css";
import type { Inspection } from "ebbgraph";
import { ZoomIn, ZoomOut } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Bytes, formatBytes, formatCount } from "../format";
import { useSize } from "../ui/size";
import { theme } from "../ui/theme";
import { changesIn } from "./changes";
import type { Focus } from "./focus";
import { drawMap } from "./map-drawing";
import { contextSelection } from "./naming";
import type { Scene } from "./point";
import { type Region, type RegionKind, regionAt, regionsOf } from "./regions";
import { contextsOf } from "./selection";
import { addressAt, type Line, magnified, positionOf, SHEET_HEIGHT, type Sheet, wholeSheet } from "./sheet";

const KIND_NAMES: Record<RegionKind, string> = {
  graph: "graph",
  scratch: "scratch",
  statement: "statement",
  undo: "undo",
  other: "other contexts",
  free: "free",
  runtime: "Go runtime",
};

/** Linear memory from its first byte to its last, with each block in its context's colour. */
export default function BlockMap({ focus, scene }: { focus: Focus; scene: Scene }) {
  const { inspection } = scene;
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width } = useSize(box);
  const regions = useMemo(() => regionsOf(inspection), [inspection]);
  const totals = useMemo(() => totalsOf(regions), [regions]);
  const [zoom, setZoom] = useState<Sheet>();
  const [address, setAddress] = useState<number>();

  const whole = useMemo(() => wholeSheet(regions, inspection.linear_bytes), [regions]);
  const sheet = zoom && addressAt(zoom, 0) < inspection.linear_bytes ? zoom : whole;
  const [start, end] = [
    addressAt(sheet, 0),
    Math.min(addressAt(sheet, Infinity) + 1, inspection.linear_bytes),
  ];
  const index = regionAt(regions, address ?? start);
  const picked = address === undefined ? undefined : regions[index];
  const reading = picked && describeRegion(picked, inspection);

  const { selection, paused } = focus;
  const lit = useMemo(() => litIn(focus, scene), [inspection, selection, paused]);
  const litRegions = useMemo(() => regions.filter(({ owner }) => lit?.has(owner)), [regions, lit]);

  useLayoutEffect(() => {
    const draw = () =>
      width > 0 && drawMap(canvas.current as HTMLCanvasElement, width, sheet, regions, { picked, lit });
    draw();
    return theme.subscribe(draw);
  }, [width, sheet, regions, picked, lit]);

  const addressUnder = ({ clientX, clientY }: MouseEvent) => {
    const { left, top } = (canvas.current as HTMLCanvasElement).getBoundingClientRect();
    const line = Math.floor(((clientY - top) / SHEET_HEIGHT) * sheet.lines.length);
    const found = addressAt(sheet, line + (clientX - left) / width);
    return found < end ? found : undefined;
  };
  const magnify = (at: number | undefined) => {
    if (at !== undefined) setZoom(magnified(sheet.lines[Math.floor(positionOf(sheet, at))] as Line) ?? zoom);
  };
  const select = (at: number | undefined) => {
    const context =
      at === undefined ? undefined : inspection.contexts[regions[regionAt(regions, at)]?.owner ?? -1];
    if (context) focus.toggle(contextSelection(context, inspection));
    else focus.select(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const from = address ?? start;
    const targets = {
      ArrowLeft: regions[index - 1]?.address ?? start,
      ArrowRight: regions[index + 1]?.address ?? from,
      ArrowUp: addressAt(sheet, positionOf(sheet, from) - 1),
      ArrowDown: addressAt(sheet, positionOf(sheet, from) + 1),
      Home: start,
      End: end - 1,
    };
    const target = targets[event.key as keyof typeof targets];
    if (target !== undefined) setAddress(Math.max(start, Math.min(target, end - 1)));
    else if (event.key === "Enter") magnify(from);
    else if (event.key === " ") select(from);
    else if (event.key === "Escape") setZoom(undefined);
    else return;
    event.preventDefault();
  };

  return (
    <div class="block-map">
      <div
        class="sheet"
        ref={box}
        role="slider"
        tabIndex={0}
        aria-label="Block of linear memory"
        aria-valuemin={0}
        aria-valuemax={regions.length - 1}
        aria-valuenow={index}
        aria-valuetext={reading}
        onPointerMove={(event) => setAddress(addressUnder(event))}
        onPointerLeave={({ pointerType }) => pointerType !== "touch" && setAddress(undefined)}
        onClick={(event) => {
          setAddress(addressUnder(event));
          select(addressUnder(event));
        }}
        onDblClick={(event) => magnify(addressUnder(event))}
        onKeyDown={onKeyDown}
        onBlur={() => setAddress(undefined)}
      >
        <canvas ref={canvas} style={{ height: `${SHEET_HEIGHT}px` }} />
      </div>
      <div class="reading">
        <p class={reading ? undefined : "hint"} title={reading}>
          {reading ??
            (lit ? (
              <span data-figure="lit">
                {selection?.name ?? "Changed contexts"}:{" "}
                <Bytes value={litRegions.reduce((sum, { bytes }) => sum + bytes, 0)} /> in{" "}
                {formatCount(litRegions.length, "block")}
              </span>
            ) : sheet === zoom ? (
              `${formatBytes(end - start)} from ${hex(start)}, ${formatBytes(sheet.lineBytes)} to a line`
            ) : (
              <>
                <Bytes value={inspection.linear_bytes} /> in all, {formatBytes(sheet.lineBytes)} to a line.
                Double-click to magnify.
              </>
            ))}
        </p>
        {sheet !== zoom && litRegions[0] && (
          <button type="button" class="quiet" onClick={() => magnify(litRegions[0]?.address)}>
            <ZoomIn />
            Magnify
          </button>
        )}
        {sheet === zoom && (
          <button
            type="button"
            class="quiet"
            onClick={() => {
              setZoom(undefined);
              box.current?.focus();
            }}
          >
            <ZoomOut />
            Show all
          </button>
        )}
      </div>
      <dl class="map-key">
        {totals.map(([kind, bytes]) => (
          <div key={kind} data-kind={kind}>
            <dt>
              <span class="swatch" data-colour={kind} />
              {KIND_NAMES[kind]}
            </dt>
            <dd>
              <Bytes value={bytes} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** The contexts whose blocks stand out: the selected ones, or else those that the last step changed. */
function litIn(focus: Focus, scene: Scene): Set<number> | undefined {
  const { selection, paused } = focus;
  const isGo = selection?.kind === "series" && (selection.key === "heap" || selection.key === "linear");
  if (selection) return isGo ? undefined : contextsOf(selection, scene);
  const changes = paused ? changesIn(focus) : undefined;
  return changes && new Set(changes.keys());
}

function totalsOf(regions: Region[]): [RegionKind, number][] {
  const totals = new Map(Object.keys(KIND_NAMES).map((kind) => [kind as RegionKind, 0]));
  for (const { kind, bytes } of regions) totals.set(kind, (totals.get(kind) ?? 0) + bytes);
  return [...totals].filter(([, bytes]) => bytes > 0);
}

function describeRegion({ address, bytes, kind, owner }: Region, { contexts }: Inspection): string {
  const place = `${formatBytes(bytes)} at ${hex(address)}`;
  const context = contexts[owner];
  if (context) return `${place}: ${contexts[context.parent]?.name ?? ""} › ${context.name}`;
  return `${place}: ${kind === "free" ? "free, for any context" : "Go’s data, heap and spare pages"}`;
}

function hex(address: number): string {
  return `0x${address.toString(16)}`;
}
