// A socket that comes back after any close. htmx's own extension gives up after most close codes.

const offline = document.getElementById("offline");

// Deleting the session closes its socket, and a reload then would cancel the way to the next page.
let leaving = false;
addEventListener("submit", (event) => (leaving ||= !event.defaultPrevented));
addEventListener("pageshow", () => (leaving = false));

export function connect(path, onFrame, failures = 0) {
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path());
  socket.onmessage = ({ data }) => {
    failures = 0;
    offline.hidden = true;
    document.body.dataset.connected = "";
    onFrame(data);
  };
  socket.onclose = async () => {
    delete document.body.dataset.connected;
    offline.hidden = failures === 0;
    if ((await isShutOut()) && !leaving) return location.reload();
    const pause = Math.min(250 * 2 ** failures, 4000) * (0.5 + Math.random() / 2);
    setTimeout(connect, pause, path, onFrame, failures + 1);
  };
}

/** A refused socket looks like a dead server, so ask the page itself. */
async function isShutOut() {
  try {
    const reply = await fetch(location.pathname, { method: "HEAD", redirect: "manual" });
    return reply.type === "opaqueredirect" || reply.status === 404;
  } catch {
    return false;
  }
}
