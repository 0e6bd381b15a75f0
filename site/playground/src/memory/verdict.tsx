import "./details.css";
import { findingOf } from "./finding";
import type { Focus } from "./focus";

export default function Verdict({ focus, onSetting }: { focus: Focus; onSetting(name: string): void }) {
  const finding = findingOf(focus.trace);
  if (!finding) return null;
  const { before, setting, after } = finding;
  return (
    <p class="verdict">
      {before}
      <button type="button" title="Show this setting" onClick={() => onSetting(setting)}>
        <code>{setting}</code>
      </button>
      {after}
    </p>
  );
}
