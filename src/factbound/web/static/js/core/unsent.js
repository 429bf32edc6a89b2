// What was typed but not sent yet. It outlives a reload, and ends with the tab or with the run that owns it.

export function unsent(owner, name) {
  const key = `${owner}/${name}`;
  return {
    read: () => JSON.parse(sessionStorage.getItem(key)),
    write: (value) => sessionStorage.setItem(key, JSON.stringify(value)),
    clear: () => sessionStorage.removeItem(key),
  };
}

export function forget(...owners) {
  for (const key of Object.keys(sessionStorage)) {
    if (owners.includes(key.split("/")[0])) sessionStorage.removeItem(key);
  }
}
