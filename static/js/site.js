// What every page does: the menu, confirmations, double clicks, more rows, failed requests.

const menu = document.querySelector(".menu-button");
menu?.addEventListener("click", () => {
  menu.ariaExpanded = String(menu.ariaExpanded !== "true");
});

const ownMenu = document.querySelector(".own-menu");
for (const elsewhere of ["click", "focusin"]) {
  document.addEventListener(elsewhere, ({ target }) => {
    if (ownMenu?.open && !ownMenu.contains(target)) ownMenu.open = false;
  });
}
document.querySelector(".masthead").addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  if (ownMenu?.open) {
    ownMenu.open = false;
    ownMenu.querySelector("summary").focus();
  } else if (menu?.ariaExpanded === "true") {
    menu.ariaExpanded = "false";
    menu.focus();
  }
});

const ownZone = document.querySelector("[data-own-zone]");
if (ownZone) ownZone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

const here = [...document.querySelectorAll("#menu a")]
  .flatMap((link) =>
    [link.pathname, ...(link.dataset.also?.split(" ") ?? [])].map((path) => ({ link, path })),
  )
  .filter(({ path }) => (path === "/" ? location.pathname === "/" : location.pathname.startsWith(path)))
  .sort((a, b) => b.path.length - a.path.length)[0];
here?.link.setAttribute("aria-current", "page");

document.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-enter-sends]")) return;
  // Safari reports the Enter that confirms an input method's candidate only by this key code.
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key === "Enter" && !event.shiftKey && !composing) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

document.addEventListener("submit", (event) => {
  const { submitter, target: form } = event;
  const choice = submitter?.matches("[data-confirms-choice]")
    ? form.querySelector("[data-confirm]:checked")
    : null;
  const question = (choice ?? submitter)?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The server answers a form once, but htmx's buttons go straight to their views. And by a second
// click, another button may stand under the pointer.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    const posts = button?.matches("[hx-post], form[method=post] :not([type=button])");
    if (posts && (event.detail > 1 || button.matches(".htmx-request"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

// "Add another" copies the template before it, numbered as the next of its container's rows.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-adds-to]");
  if (!button) return;
  const rows = document.getElementById(button.dataset.addsTo);
  const blank = button.previousElementSibling.innerHTML;
  const count = rows.childElementCount;
  const row = blank.replaceAll("__row__", count).replaceAll("__number__", count + 1);
  rows.insertAdjacentHTML("beforeend", row);
  rows.lastElementChild.querySelector("input").focus();
  button.hidden = count + 1 >= Number(button.dataset.most);
});

// An empty row is no row. It stays in the form, hidden, so that the others keep their names.
document.addEventListener("click", ({ target }) => {
  const row = target.closest("[data-removes]")?.closest("fieldset");
  if (!row) return;
  for (const box of row.querySelectorAll("input")) box.value = "";
  row.dispatchEvent(new Event("input", { bubbles: true }));
  row.hidden = true;
  document.querySelector(`[data-adds-to="${row.parentElement.id}"]`).focus();
});

/** The sentence that explains why an htmx request failed. */
export function reasonFor(xhr) {
  const type = xhr.getResponseHeader("Content-Type") ?? "";
  if (type.startsWith("text/plain")) return xhr.responseText;
  if (type.startsWith("application/json")) return JSON.parse(xhr.responseText).error;
  if (xhr.status === 0) return "Boardroom cannot be reached. Check the connection and try again.";
  return "That did not work. Reload the page and try again.";
}

let toastTimer;
for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, ({ target, detail }) => {
    if (target.closest?.("[data-own-errors]")) return;
    const toast = document.getElementById("toast");
    toast.textContent = reasonFor(detail.xhr);
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => toast.replaceChildren(), 10_000);
  });
}
