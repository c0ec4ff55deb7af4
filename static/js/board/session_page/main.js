import "./composer.js";
import "./drawer.js";
import "./sources.js";
import "./welcome.js";
import { connect } from "./socket.js";
import { apply, wholeUpTo } from "./transcript.js";

const { session } = document.getElementById("chat").dataset;
connect(() => `/ws/sessions/${session}/?after=${wholeUpTo()}`, apply);
