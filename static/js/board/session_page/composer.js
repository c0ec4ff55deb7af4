// The composer. Its text is cleared only once the server has stored it.

import { reasonFor } from "../../site.js";
import { closeDrawer } from "./drawer.js";
import { follow } from "./transcript.js";

const form = document.getElementById("composer");
const text = document.getElementById("text");
const error = document.getElementById("composer-error");
const draftKey = `draft:${document.getElementById("chat").dataset.session}`;
let sent = "";
let refusedAsBusy = false;

function keepDraft() {
  try {
    if (text.value) sessionStorage.setItem(draftKey, text.value);
    else sessionStorage.removeItem(draftKey);
  } catch {
    // Storage is full or turned off. The text is still in the composer.
  }
}

function write(value) {
  text.value = value;
  keepDraft();
}

text.value ||= sessionStorage.getItem(draftKey) ?? "";
text.addEventListener("input", () => {
  error.textContent = "";
  keepDraft();
});
if (matchMedia("(pointer: fine)").matches) text.focus({ preventScroll: true });

form.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target !== form) return;
  sent = text.value;
  const [length, longest] = [[...sent.trim()].length, Number(form.dataset.longest)];
  if (length > longest) {
    event.preventDefault();
    const [most, has] = [longest, length].map((count) => count.toLocaleString("en"));
    error.textContent = `A message can be at most ${most} characters; this has ${has}.`;
  }
});

form.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  error.textContent = detail.successful ? "" : reasonFor(detail.xhr);
  refusedAsBusy = detail.xhr.status === 409;
  if (target === form && detail.xhr.status === 204) {
    write(text.value.startsWith(sent) ? text.value.slice(sent.length) : text.value);
    follow();
  } else if (target !== form) {
    text.focus();
  }
});

document.body.addEventListener("board:turn", () => {
  if (refusedAsBusy && document.getElementById("turn").dataset.status === "idle") {
    error.textContent = "";
  }
});

document.addEventListener("click", ({ target }) => {
  const { ask, say } = target.closest("[data-ask], [data-say]")?.dataset ?? {};
  if (!ask && !say) return;
  const draft = text.value.replace(ask ? /^@\S+/ : "", "").trim();
  closeDrawer();
  write(`${ask ? `@${ask} ` : say}${say && draft ? " " : ""}${draft}`);
  text.focus();
  if (say && !draft) form.requestSubmit();
});
