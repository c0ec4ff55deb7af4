// The check page: a finding's Apply button makes the change that it advises, and notes it.

document.addEventListener("click", ({ target }) => {
  const advice = target.closest("[data-field]")?.dataset;
  if (!advice) return;
  const field = document.getElementById(advice.field);
  if (field.value === advice.text) return;
  field.value = advice.text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus({ preventScroll: true });

  const notes = document.getElementById("id_quick_fixes_applied");
  if (notes) notes.value = `${notes.value}\n${advice.note}`.trim();
});
