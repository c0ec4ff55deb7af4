// The check page. A finding's Apply button makes the change that it advises, and notes it for as
// long as it holds.

const form = document.querySelector("form.check");
const notes = document.getElementById("id_quick_fixes_applied");
// In a field, so that it outlives a round trip: for each box, what was typed in and the notes.
const applied = document.getElementById("id_applied");
const readApplied = () => JSON.parse(applied.value || "{}");
const check = () => form.querySelector("#figures").dispatchEvent(new Event("input"));

function note(advice) {
  const all = readApplied();
  all[advice.field] = { text: advice.text, notes: [...(all[advice.field]?.notes ?? []), advice.note] };
  applied.value = JSON.stringify(all);
  notes.value = `${notes.value}\n${advice.note}`.trim();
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
  const advice = target.closest("[data-field]")?.dataset;
  if (!advice) return;
  const field = document.getElementById(advice.field);
  if (field.value === advice.text) return;
  field.value = advice.text;
  field.focus({ preventScroll: true });
  if (notes) note(advice);
  check();
});

if (notes) form.querySelector("#figures").addEventListener("input", dropNotesThatNoLongerHold);

form.addEventListener("submit", ({ submitter, defaultPrevented }) => {
  if (submitter?.name === "record" && !defaultPrevented) history.replaceState({ sent: true }, "");
});

// Back brings what was typed, beside a verdict from before the last decision. The next decision
// needs its own title, so that one press cannot commit the same money again.
addEventListener("pageshow", ({ persisted }) => {
  if (history.state?.sent) form.elements.title.value = "";
  const [visit] = performance.getEntriesByType("navigation");
  if (persisted || visit.type === "back_forward") setTimeout(check);
});
