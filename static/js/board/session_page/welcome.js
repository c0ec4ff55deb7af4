// The members' title cards go after three seconds, or at the first click or key.

const dismiss = () => document.getElementById("welcome")?.classList.add("gone");

setTimeout(dismiss, 3000);
addEventListener("click", dismiss, { once: true });
addEventListener("keydown", dismiss, { once: true });
