// Asks the server.

const TOKEN = "ironbird.token";

/** The server said no. */
export class Refused extends Error {
  /** @param {import("./types.js").Diagnostic[]} diagnostics */
  constructor(diagnostics) {
    super(diagnostics[0]?.message);
    this.diagnostics = diagnostics;
  }
}

/** Takes the token out of the address, where it would be copied along with a link. */
export function adoptToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  localStorage.setItem(TOKEN, token);
  history.replaceState(null, "", "/");
  return true;
}

/** @param {string} method @param {string} path @param {unknown} [body] */
export async function request(method, path, body) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN)}` };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Is `ironbird serve` still running? Your drafts are kept.");
  });
  if (!response.ok) throw new Refused((await response.json()).diagnostics);
  return response;
}

/** @param {string} method @param {string} path @param {unknown} [body] */
export async function ask(method, path, body) {
  return (await request(method, path, body)).json();
}

/** @param {string} path @param {string} name */
export async function download(path, name) {
  const href = URL.createObjectURL(await (await request("GET", path)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
