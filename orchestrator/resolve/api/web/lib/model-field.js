// Lets the user choose a provider and one of its models.
import { get, url } from "./api.js";
import { fill, h, loadStylesheet } from "./dom.js";

await loadStylesheet(import.meta.resolve("../css/forms.css"));

let fieldCount = 0;

function providerGroup(label, providers) {
  const options = providers.map((provider) => h("option", provider.name));
  return options.length > 0 && h("optgroup", { label }, options);
}

/** Returns a field whose `value` is PROVIDER/NAME, or empty for the default. Any model's name can be typed. */
export function modelField(label, initial = "", defaultLabel = null) {
  const [initialProvider, ...nameParts] = initial.split("/");
  fieldCount += 1;
  const suggestions = h("datalist", { id: `models-${fieldCount}` });
  const hint = h("small.muted");
  const defaultOption = h("option", { value: "" }, defaultLabel ?? "Default");
  const providerSelect = h(
    "select",
    { "aria-label": `${label}: provider`, onchange: onProviderChange },
    defaultOption,
    initialProvider && h("option", { selected: true }, initialProvider),
  );
  const nameInput = h("input", {
    value: nameParts.join("/"),
    list: suggestions.id,
    required: true,
    placeholder: "Name",
    spellcheck: false,
    "aria-label": `${label}: name`,
  });
  let providers = [];

  function updateNameInput() {
    nameInput.hidden = !providerSelect.value;
    nameInput.disabled = !providerSelect.value;
  }

  function onProviderChange() {
    nameInput.value = "";
    suggestModels();
  }

  async function suggestModels() {
    const chosen = providerSelect.value;
    const provider = providers.find(({ name }) => name === chosen);
    updateNameInput();
    fill(suggestions);
    const lacksKey = provider && !provider.is_set_up && provider.key_env;
    hint.textContent = lacksKey ? `${provider.key_env} is not set on the workers.` : "";
    if (!provider?.is_set_up) return;
    const listing = await get(url`/v1/providers/${chosen}/models`).catch((error) => ({ stale: error.message }));
    if (chosen !== providerSelect.value) return;
    const names = (listing.models ?? []).map((model) => model.slice(`${chosen}/`.length));
    fill(
      suggestions,
      names.map((value) => h("option", { value })),
    );
    hint.textContent = listing.stale ?? "";
  }

  async function loadProviders() {
    const listing = await get("/v1/providers");
    const chosen = providerSelect.value;
    providers = listing.providers;
    defaultOption.textContent = defaultLabel ?? `Default (${listing.model || "none is set"})`;
    const ready = providers.filter((provider) => provider.is_set_up);
    const notReady = providers.filter((provider) => !provider.is_set_up);
    const isUnknown = initialProvider && !providers.some(({ name }) => name === initialProvider);
    fill(
      providerSelect,
      defaultOption,
      providerGroup("Set up", ready),
      providerGroup("Not set up", notReady),
      isUnknown && h("option", initialProvider),
    );
    providerSelect.value = chosen;
    await suggestModels();
  }

  updateNameInput();
  loadProviders();
  const element = h(
    "div.field",
    { role: "group", "aria-label": label },
    h("span", label),
    h("div.joined", providerSelect, nameInput),
    suggestions,
    hint,
  );
  const readValue = () => providerSelect.value && `${providerSelect.value}/${nameInput.value.trim()}`;
  return Object.defineProperty(element, "value", { get: readValue });
}
