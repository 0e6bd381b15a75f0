import "./details.css";
import { findingOf } from "./finding";
import type { Focus } from "./focus";

export default function Verdict({ focus, onSetting }: { focus: Focus; onSetting(name: string): void }) {
  const [before, setting, after] = findingOf(focus.trace)?.split("`") ?? [];
  if (!before) return null;
  return (
    <p class="verdict">
      {before}
      {setting && (
        <button type="button" title="Show this setting" onClick={() => onSetting(setting)}>
          <code>{setting}</code>
        </button>
      )}
      {after}
    </p>
  );
}
