import { Model, useModel } from "../model";
import { lazy } from "../ui/lazy";

const Story = lazy(() => import("./story"));

class Opener extends Model {
  isOpen = false;

  show(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.changed();
  }
}

const opener = new Opener();

export function openStory(): void {
  opener.show(true);
}

/** The story's place in the page, whichever part has opened it. */
export function StoryDialog() {
  useModel(opener);
  return opener.isOpen ? <Story onClose={() => opener.show(false)} /> : null;
}
