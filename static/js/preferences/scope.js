// A preference's form follows the venture that is picked. What has been typed stays.

const picker = document.getElementById("id_venture");
const values = document.getElementById("values");
values.addEventListener("input", () => values.toggleAttribute("data-typed", true));

picker.addEventListener("change", () => {
  const part = (name) => {
    const own = document.getElementById(`${name}-${picker.value}`);
    return (own ?? document.getElementById(`${name}-elsewhere`)).content.cloneNode(true);
  };
  document.getElementById("replaces").replaceChildren(part("replaces"));
  if (!values.hasAttribute("data-typed")) values.replaceChildren(part("values"));
});
