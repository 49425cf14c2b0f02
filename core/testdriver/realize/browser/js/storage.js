// An app may remember which section is open or which filter is set, and a search must not leave
// that behind. Anything that could be a credential is left alone, since it may have been renewed.

const STORES = ["localStorage", "sessionStorage"];
const isPreference = (key, value) => value.length < 2000 && !/token|auth|jwt|session|csrf|[\w-]{32}/i.test(`${key} ${value}`);

function preferences() {
  try {
    const kept = (store) => Object.entries(window[store]).filter((entry) => isPreference(...entry));
    return { origin: location.origin, ...Object.fromEntries(STORES.map((store) => [store, Object.fromEntries(kept(store))])) };
  } catch {
    return null; // a sandboxed frame has no storage
  }
}

function restorePreferences(earlier) {
  const now = preferences();
  if (!now || now.origin !== earlier?.origin) return;
  for (const store of STORES) {
    for (const key of Object.keys(now[store])) window[store].removeItem(key);
    for (const [key, value] of Object.entries(earlier[store])) {
      if (window[store].getItem(key) === null) window[store].setItem(key, value);
    }
  }
}
