import { Image } from "lucide-preact";
import { useState } from "preact/hooks";
import { formatCount, formatGraphSize, formatNumber } from "../../format";
import { describe } from "../../session/describe";
import { download } from "../../ui/download";
import { type ImageFormat, imageOf } from "./image";
import type { Dot } from "./items";
import type { Picture } from "./picture";
import type { Route, Scene } from "./scene";

const IMAGE_FORMATS: ImageFormat[] = ["PNG", "SVG"];
/** A longer path is told by its ends. */
const MOST_STOPS = 12;

interface Props {
  scene: Scene;
  /** Where a path starts, while its end is yet to be chosen. */
  start: Dot | undefined;
  /** What to say when there is no news. */
  hint: string;
  onEndRoute(): void;
}

/** Says what is drawn and what is going on, and saves the image. */
export function Foot({ scene, start, hint, onEndRoute }: Props) {
  const { picture, activity, route } = scene;
  const [saving, setSaving] = useState<ImageFormat>();
  const [problem, setProblem] = useState<string>();
  const save = async (picture: Picture, format: ImageFormat) => {
    if (saving) return;
    setProblem(undefined);
    setSaving(format);
    try {
      download(`graph.${format.toLowerCase()}`, await imageOf(picture, format));
    } catch (error) {
      setProblem(`The image could not be made. ${describe(error)}`);
    }
    setSaving(undefined);
  };
  const hasHidden = scene.hiddenTypes.size > 0 || scene.contents.dots.some(({ hidden }) => hidden);
  return (
    <div class="foot graph-foot">
      <p class="hint" role="status">
        {problem ?? (picture && status(scene, picture, start, hint))}
      </p>
      <span class="actions">
        {activity?.stoppable && (
          <button type="button" class="quiet stop" onClick={() => scene.stop()}>
            Stop
          </button>
        )}
        {route && (
          <label>
            <input
              type="checkbox"
              checked={route.directed}
              onChange={({ currentTarget }) => scene.findRoute(route.from, route.to, currentTarget.checked)}
            />
            Follow the arrows
          </label>
        )}
        {(start || route) && (
          <button type="button" class="quiet" onClick={onEndRoute}>
            {route ? "Clear the path" : "Choose none"}
          </button>
        )}
        {hasHidden && (
          <button type="button" class="quiet" onClick={() => scene.showAll()}>
            Show all
          </button>
        )}
        {picture &&
          IMAGE_FORMATS.map((format) => (
            <button
              key={format}
              type="button"
              class="quiet"
              aria-label={`Save as ${format}`}
              aria-disabled={saving !== undefined}
              onClick={() => save(picture, format)}
            >
              <Image />
              {saving === format ? "Drawing…" : format}
            </button>
          ))}
      </span>
    </div>
  );
}

export function activityText({ text, progress }: NonNullable<Scene["activity"]>): string {
  return progress === undefined ? `${text}…` : `${text}… ${Math.round(100 * progress)}%`;
}

function status(
  { activity, route, news, shortfall, contents }: Scene,
  picture: Picture,
  start: Dot | undefined,
  hint: string,
): string {
  if (activity) return activityText(activity);
  if (start) return `Choose where the path from ${picture.nameOf(start)} ends: click a vertex, or find one.`;
  if (route) return routeText(route, picture);
  const { dots, links } = picture;
  const hidden = contents.dots.length - dots.length + contents.links.length - links.length;
  const counts = formatGraphSize(dots.length, links.length);
  return `${counts}${hidden > 0 ? `, with ${formatNumber(hidden)} more hidden` : ""}. ${news ?? shortfall ?? hint}`;
}

function routeText({ from, to, directed, dots, links }: Route, picture: Picture): string {
  const ends = `from ${picture.nameOf(from)} to ${picture.nameOf(to)}`;
  if (links.length === 0) return `No path leads ${ends}${directed ? " along the arrows" : ""}.`;
  const stops =
    dots.length > MOST_STOPS ? ends : dots.map((dot) => picture.nameOf(dot)).join(directed ? " → " : " – ");
  return `The shortest path has ${formatCount(links.length, "edge")}: ${stops}.`;
}
