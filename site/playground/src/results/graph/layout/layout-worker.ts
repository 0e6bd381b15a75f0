import type { WorkerMessage } from "../../../ui/in-worker";
import { coordinateLayout } from "./coordinates";
import { forceLayout } from "./force";
import { hierarchyLayout } from "./hierarchy";
import type { Layout, LayoutTask } from "./task";

const REPORT_MS = 400;

const send = (message: WorkerMessage<Layout>) => postMessage(message);

function layOut(task: LayoutTask): Layout {
  if (task.kind === "coordinates") return coordinateLayout(task);
  if (task.kind === "hierarchy") return { places: hierarchyLayout(task) };
  let reported = performance.now();
  const places = forceLayout(task, (progress) => {
    if (performance.now() - reported < REPORT_MS) return;
    reported = performance.now();
    send({ progress });
  });
  return { places };
}

addEventListener("message", ({ data }: MessageEvent<LayoutTask>) => send({ answer: layOut(data) }));
