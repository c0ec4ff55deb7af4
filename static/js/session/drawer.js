// On a phone the Board Overview is a drawer. While it is open, the page behind it is inert.

const overview = document.getElementById("board-overview");
const opener = document.getElementById("open-overview");
const closer = document.getElementById("close-overview");
const menu = document.querySelector(".menu");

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
matchMedia("(width < 768px)").addEventListener("change", closeDrawer);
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
