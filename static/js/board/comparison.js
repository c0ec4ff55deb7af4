// The comparison: its shortcuts, and the boxes. A box is checked as it is typed in, and saved only
// when it is left, so a half-typed figure is never kept.

const boxes = [...document.querySelectorAll("form.figure [name=value]")];
const saves = new Map();

const traceOf = (box) => document.getElementById(box.getAttribute("aria-describedby"));
const isUnsaved = (box) => box.value.trim() !== traceOf(box).dataset.saved;

function save(box) {
  if (saves.has(box)) return saves.get(box);
  const saving = new Promise((resolve) => {
    const done = ({ target }) => {
      if (target !== box.form) return;
      box.form.removeEventListener("htmx:afterRequest", done);
      saves.delete(box);
      resolve();
    };
    box.form.addEventListener("htmx:afterRequest", done);
  });
  saves.set(box, saving);
  htmx.trigger(box.form, "save");
  return saving;
}

for (const box of boxes) {
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(box);
  });
  // Looking something up in another window is not leaving the box.
  box.addEventListener("blur", () => document.hasFocus() && isUnsaved(box) && save(box));
  // A check that was waiting its turn has nothing to add to a save.
  box.addEventListener("htmx:beforeRequest", (event) => {
    if (!isUnsaved(box)) event.preventDefault();
  });
}

// No other form goes while a box differs from what is stored, or if saving changed what it says.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || !boxes.some(isUnsaved)) return;
  event.preventDefault();
  form.querySelector(".unsaved")?.remove();
  const words = () => form.textContent.replace(/\s+/g, " ");
  const shown = words();
  await Promise.all(boxes.filter(isUnsaved).map(save));
  const unsaved = boxes.find(isUnsaved);
  if (!unsaved && words() === shown) return form.requestSubmit(event.submitter);

  const notice = Object.assign(document.createElement("p"), {
    className: "notice warning unsaved",
    role: "alert",
    textContent: unsaved
      ? `${unsaved.dataset.name} is not saved, so nothing was sent. Correct it first.`
      : "Your figure is saved now. Look at what will be recorded, then press the button again.",
  });
  (event.submitter?.closest(".row") ?? form.lastElementChild).before(notice);
});

// Choose leads to the decision, with that option picked.
document.addEventListener("click", ({ target }) => {
  const pick = target.closest("[data-pick]")?.dataset.pick;
  if (pick) document.getElementById(pick).checked = true;
});

// Apply types a limit's advice into its figure, and saves it.
document.addEventListener("click", ({ target }) => {
  const advice = target.closest("[data-field]")?.dataset;
  if (!advice) return;
  const field = document.getElementById(advice.field);
  field.value = advice.text;
  save(field);
  field.focus({ preventScroll: true });
});
