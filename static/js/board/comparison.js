// The comparison's shortcuts.

// Choose leads to the decision, with that option picked.
document.addEventListener("click", ({ target }) => {
  const pick = target.closest("[data-pick]")?.dataset.pick;
  if (pick) document.getElementById(pick).checked = true;
});

// Apply types a limit's advice into its figure, which is then checked as usual.
document.addEventListener("click", ({ target }) => {
  const advice = target.closest("[data-field]")?.dataset;
  if (!advice) return;
  const field = document.getElementById(advice.field);
  field.value = advice.text;
  field.form.requestSubmit();
  field.focus({ preventScroll: true });
});
