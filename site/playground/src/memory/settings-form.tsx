import "./details.css";
import { useLayoutEffect, useState } from "preact/hooks";
import { useModel } from "../model";
import { describe } from "../session/describe";
import type { Session } from "../session/session";
import { openStory } from "../story/opener";

interface Setting {
  name: string;
  /** As SHOW gives them. */
  choices: string[];
  about: string;
}

const SETTINGS: Setting[] = [
  {
    name: "scratch_lifetime",
    choices: ["row", "statement"],
    about: "Whether temporaries are freed after each batch of rows, or pile up until the statement ends.",
  },
  {
    name: "work_mem",
    choices: ["64kB", "256kB", "1MB", "4MB", "16MB", "64MB", "256MB"],
    about: "What one sort, hash table or undo log may hold before it spills to temporary storage.",
  },
  {
    name: "memory_limit",
    choices: ["4MB", "16MB", "64MB", "256MB", "1GB", "2GB"],
    about: "The most that all contexts may hold, graph included, before a statement fails and rolls back.",
  },
  {
    name: "batch_rows",
    choices: ["1", "16", "256", "1024", "4096"],
    about: "How many rows move together: fewer take less scratch, and more time.",
  },
  {
    name: "tuplestore_context",
    choices: ["auto", "allocset", "generation", "bump"],
    about:
      "The allocator for buffered rows: allocset rounds each up to a power of two, and the others pack them.",
  },
  {
    name: "planner_free_paths",
    choices: ["on", "off"],
    about: "Whether the planner frees a candidate plan as soon as a better one replaces it.",
  },
  {
    name: "transaction_start",
    choices: ["lazy", "eager"],
    about: "Whether a transaction makes its undo log and trigger queue on first use, or every time.",
  },
  {
    name: "portal_reuse",
    choices: ["on", "off"],
    about: "Whether a prepared statement keeps its operators and their memory between runs.",
  },
];

interface Props {
  session: Session;
  /** The setting to put the keyboard on. */
  sought: { name: string } | undefined;
}

export default function SettingsForm({ session, sought }: Props) {
  const { focus } = session;
  useModel(session);
  useLayoutEffect(() => document.getElementById(`setting-${sought?.name}`)?.focus(), [sought]);
  /** A choice that the engine has not yet taken, as while a script runs. */
  const [pending, setPending] = useState<Record<string, string>>({});
  const [refusal, setRefusal] = useState<{ name: string; message: string }>();
  const change = async (name: string, value: string) => {
    setRefusal(undefined);
    setPending((old) => ({ ...old, [name]: value }));
    await session.setSetting(name, value).catch((error) => setRefusal({ name, message: describe(error) }));
    setPending(({ [name]: latest, ...others }) =>
      latest && latest !== value ? { ...others, [name]: latest } : others,
    );
  };
  if (session.unreadable) return <p class="hint">{session.unreadable}</p>;
  return (
    <div class="settings">
      {SETTINGS.map(({ name, choices, about }) => {
        const value = pending[name] ?? session.settings[name] ?? "";
        return (
          <div key={name} class="setting">
            <label for={`setting-${name}`}>
              <code>{name}</code>
            </label>
            <select
              id={`setting-${name}`}
              aria-describedby={`about-${name}`}
              value={value}
              onChange={({ currentTarget }) => change(name, currentTarget.value)}
            >
              {[...new Set([...choices, value])].map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
            <p id={`about-${name}`} class="hint">
              {about}
            </p>
            {name === "scratch_lifetime" && (
              <p class="hint">
                <button type="button" onClick={openStory}>
                  Watch both, side by side
                </button>
              </p>
            )}
            {refusal?.name === name && (
              <p class="failure" role="alert">
                {refusal.message}
              </p>
            )}
          </div>
        );
      })}
      <div class="setting">
        <label>
          <input
            type="checkbox"
            aria-describedby="about-recording"
            checked={focus.records}
            onChange={({ currentTarget }) => focus.set({ records: currentTarget.checked })}
          />{" "}
          Record each run
        </label>
        <p id="about-recording" class="hint">
          Lets you pause a run, and go back to its moments afterwards. A run that is not recorded is quicker.
        </p>
      </div>
    </div>
  );
}
