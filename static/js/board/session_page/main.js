import "./composer.js";
import "./drawer.js";
import "./welcome.js";
import { connect } from "./socket.js";
import { apply, wholeUpTo } from "./transcript.js";

const { session } = document.getElementById("chat").dataset;
connect(() => `/ws/sessions/${session}/?after=${wholeUpTo()}`, apply);

// Buttons here turn into their opposites, as Send does into Stop, so a double click counts once.
document.querySelector(".room").addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
