// Shows the chosen provider's address, and clears what was typed for the one before.
const addresses = JSON.parse(document.getElementById("provider-addresses").textContent);
const provider = document.querySelector("select[name=provider]");
const fields = provider.form.elements;

function showAddress() {
  fields.base_url.placeholder = addresses[provider.value];
}

provider.addEventListener("change", () => {
  // Otherwise a new key would go to the old address.
  const typed = "[name=base_url], [name=model], [name^=ballot_]";
  for (const field of provider.form.querySelectorAll(typed)) field.value = "";
  showAddress();
});
showAddress();
