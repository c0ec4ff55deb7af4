// Empty the file picker after each upload, so that picking a mended file of the same name sends it.

const form = document.querySelector(".pack-add");
form.addEventListener("htmx:afterRequest", () => form.reset());
