// What has been entered in a form and not yet sent. It outlasts a reload, and ends with the browser's tab.

export function draft(title) {
  let entries = stored((storage) => JSON.parse(storage.getItem(title))) || [];

  function save(all) {
    entries = all;
    stored((storage) => storage.setItem(title, JSON.stringify(all)));
  }

  const keep = (key, value) => save([...entries.filter(([other]) => other !== key), [key, value]]);

  /** Enter again what was entered in a form, in the same order, and keep whatever is entered next. */
  function bind(form, formName) {
    const keyOf = (field) => `${formName}: ${field.name}`;
    for (const [key, value] of entries) {
      const field = [...form.elements].find((each) => keyOf(each) === key && takes(each, value));
      if (field) enter(field, value);
    }
    form.addEventListener("input", ({ target }) => keep(keyOf(target), target.value));
  }

  return { entries: () => entries, keep, bind, forget: () => save([]) };
}

function stored(use) {
  try {
    return use(sessionStorage);
  } catch (_refusal) {
    return null; // a browser may forbid storage, and the draft then lasts until a reload
  }
}

const takes = (field, value) =>
  field.type === "text" || [...(field.options || [field])].some((choice) => choice.value === value);

function enter(field, value) {
  if (field.type === "radio") field.checked = true;
  else field.value = value;
  for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
}
