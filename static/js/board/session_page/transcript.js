// Swaps the socket's fragments in, leaving the reader's scroll, selection and focus alone.

const scroller = document.getElementById("scroller");
const transcript = document.getElementById("transcript");
const announcer = document.getElementById("announcer");

/** Finished speeches that wait, by id, because the reader has selected text in them. */
const waiting = new Map();
/** Events and checks that wait, by id, for the message that they follow. */
const events = new Map();
let following = !location.hash;
let lastTop = 0;

/** The number of the last message that the page has whole. */
export function wholeUpTo() {
  const last = [...transcript.querySelectorAll(".message:not([data-speaking])")].at(-1);
  return last?.dataset.number ?? 0;
}

export function follow() {
  following = true;
  // A new session stays at its top, where the welcome is.
  if (transcript.querySelector(".message")) scroller.scrollTop = scroller.scrollHeight;
}

export function apply(html) {
  const frame = document.createElement("template");
  frame.innerHTML = html;
  noteScroll();
  for (const fragment of [...frame.content.children]) {
    const [how, where] = fragment.getAttribute("hx-swap-oob").split(":");
    if (where === "#transcript") showMessage(fragment.firstElementChild);
    else if (how === "replaced") fold(fragment.firstElementChild);
    else if (how === "event") events.set(fragment.firstElementChild.id, fragment.firstElementChild);
    else if (how === "beforeend") document.querySelector(where)?.append(fragment.textContent);
    else showPart(fragment);
  }
  events.forEach(showEvent);
  if (following && !hasSelection(scroller)) follow();
  lastTop = scroller.scrollTop;
}

function showMessage(message) {
  const shown = document.getElementById(message.id);
  const speaking = "speaking" in message.dataset;
  const speech = message.querySelector(".speech");
  if (speech && !shown) announce(speech.ariaLabel);
  if (speech && !speaking) announce(speech.querySelector(".words").textContent);

  if (!shown) {
    htmx.swap(transcript, message.outerHTML, { swapStyle: "beforeend", settleDelay: 0 });
  } else if (!speaking && hasSelection(shown)) {
    delete shown.dataset.speaking;
    waiting.set(message.id, message);
  } else {
    replace(shown, message);
  }
}

function fold(message) {
  const shown = document.getElementById(message.id);
  waiting.delete(message.id);
  if (shown && !shown.querySelector(".replaced")) replace(shown, message);
}

function showEvent(event, id) {
  const after = Number(event.dataset.after);
  const last = Number([...transcript.querySelectorAll(".message")].at(-1)?.dataset.number ?? 0);
  if (after > last) return;
  events.delete(id);
  const shown = document.getElementById(id);
  if (shown) {
    if (Number(event.dataset.revision) > Number(shown.dataset.revision)) replace(shown, event);
    return;
  }
  // One that belongs further back than the page reaches comes with the earlier messages.
  if (after === last) transcript.append(event);
  else document.getElementById(`message-${after + 1}`)?.before(event);
  if (!event.isConnected) return;
  htmx.process(event);
  announce((event.querySelector("[data-announce]") ?? event).textContent);
}

function showPart(part) {
  const shown = document.getElementById(part.id);
  part.removeAttribute("hx-swap-oob");
  if (!shown) return;
  for (const { id } of shown.querySelectorAll("details[open]")) {
    part.querySelector(`#${CSS.escape(id)}`)?.setAttribute("open", "");
  }
  if (shown.outerHTML === part.outerHTML) return;
  for (const { textContent } of part.querySelectorAll("[data-announce]")) {
    if (!shown.textContent.includes(textContent)) announce(textContent);
  }
  if (part.id === "title") {
    document.title = document.title.replace(shown.textContent, () => part.textContent);
  }
  const hadFocus = shown.contains(document.activeElement);
  replace(shown, part);
  if (hadFocus && document.activeElement === document.body) document.getElementById("text").focus();
  if (part.id === "turn") htmx.trigger(document.body, "board:turn");
}

function replace(shown, fresh) {
  htmx.swap(shown, fresh.outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
}

function announce(text) {
  announcer.appendChild(document.createElement("p")).textContent = text;
  if (announcer.children.length > 20) announcer.firstChild.remove();
}

function hasSelection(element) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(element, true);
}

/** Called before each frame too, since the scroll event may come after it. */
function noteScroll() {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
  if (atEnd || scroller.scrollTop < lastTop) following = atEnd;
  lastTop = scroller.scrollTop;
}

scroller.addEventListener("scroll", noteScroll);

document.addEventListener("selectionchange", () => {
  for (const [id, message] of waiting) {
    const shown = document.getElementById(id);
    if (!hasSelection(shown)) {
      waiting.delete(id);
      replace(shown, message);
    }
  }
});

// Earlier messages go in above the view, which must not move, and focus goes on to them.
let anchor;
transcript.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.target.matches(".earlier")) return;
  const message = detail.target.nextElementSibling;
  anchor = { message, top: message.getBoundingClientRect().top };
});
transcript.addEventListener("htmx:afterSwap", () => {
  if (!anchor) return;
  scroller.scrollTop += anchor.message.getBoundingClientRect().top - anchor.top;
  anchor.message.tabIndex = -1;
  anchor.message.focus({ preventScroll: true });
  anchor = undefined;
});

if (following) {
  follow();
  document.fonts.ready.then(() => following && follow());
}
