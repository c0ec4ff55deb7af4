// On a phone the Board Overview is a drawer. While it is open, the page behind it is inert.

const overview = document.getElementById("board-overview");
const opener = document.getElementById("open-overview");
const closer = document.getElementById("close-overview");
const menu = document.querySelector(".menu");
const phone = matchMedia("(width < 768px)");

function setOpen(open) {
  if (overview.classList.contains("open") === open) return;
  overview.classList.toggle("open", open);
  opener.ariaExpanded = String(open);
  for (const behind of document.querySelectorAll(".skip, .masthead, .chat")) behind.inert = open;
  (open ? closer : opener).focus();
}

export const closeDrawer = () => setOpen(false);

opener.addEventListener("click", () => setOpen(true));
closer.addEventListener("click", closeDrawer);
phone.addEventListener("change", closeDrawer);
document.addEventListener("pointerdown", ({ target }) => {
  if (!overview.contains(target)) closeDrawer();
  if (!menu.contains(target)) menu.open = false;
});
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  closeDrawer();
  if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu.open = false;
});

// The proposal's panel is out of sight in the drawer, or below the cards. The first time, draft.
document.addEventListener("click", ({ target }) => {
  if (target.id !== "to-options") return;
  if (phone.matches) setOpen(true);
  const panel = document.getElementById("proposal-panel");
  panel.focus({ preventScroll: true });
  overview.scrollTop = panel.offsetTop - overview.clientHeight / 4;
  panel.querySelector("[data-first-draft]")?.click();
});
