// The check page. A finding's Apply button makes the change that it advises, and notes it for as
// long as it holds.

const form = document.querySelector("form.check");
const notes = document.getElementById("id_quick_fixes_applied");
// In a field, so that it outlives a round trip: for each box, what was typed in and the notes.
const applied = document.getElementById("id_applied");
const readApplied = () => JSON.parse(applied.value || "{}");
const check = () => form.querySelector("#figures").dispatchEvent(new Event("input"));

function note(typed, words) {
  const all = readApplied();
  for (const [id, text] of typed) all[id] = { text, notes: [...(all[id]?.notes ?? []), words] };
  applied.value = JSON.stringify(all);
  notes.value = `${notes.value}\n${words}`.trim();
}

function dropNotesThatNoLongerHold() {
  const all = readApplied();
  for (const [field, change] of Object.entries(all)) {
    if (document.getElementById(field)?.value === change.text) continue;
    const lines = notes.value.split("\n");
    notes.value = lines.filter((line) => !change.notes.includes(line.trim())).join("\n");
    delete all[field];
  }
  applied.value = JSON.stringify(all);
}

document.addEventListener("click", ({ target }) => {
  const advice = target.closest("[data-types]")?.dataset;
  if (!advice) return;
  const typed = Object.entries(JSON.parse(advice.types));
  if (typed.every(([id, text]) => document.getElementById(id).value === text)) return;
  for (const [id, text] of typed) {
    const field = document.getElementById(id);
    field.value = text;
    field.closest("details")?.toggleAttribute("open", true);
    field.focus({ preventScroll: true });
  }
  if (notes && advice.note) note(typed, advice.note);
  check();
});

if (notes) form.querySelector("#figures").addEventListener("input", dropNotesThatNoLongerHold);

form.addEventListener("submit", ({ submitter, defaultPrevented }) => {
  if (submitter?.name === "record" && !defaultPrevented) history.replaceState({ sent: true }, "");
});

// Back brings what was typed, beside a verdict from before the last decision. The next decision
// needs its own title, so that one press cannot commit the same money again.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  if (history.state?.sent) form.elements.title.value = "";
  check();
});
