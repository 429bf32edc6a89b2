// Calls to the HTTP API. The token travels in a cookie that scripts cannot read.
import { explained, t } from "./words.js";

export class Refusal extends Error {
  constructor(message, problems = []) {
    super(message);
    this.problems = problems;
  }
}

async function send(method, path, body, headers = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const request = isJson
    ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } }
    : { body };
  const response = await fetch(`/api${path}`, { method, ...request }).catch(() => {
    throw new Refusal(t("error.offline"));
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Refusal(t("error.token"));
  const { detail, problems } = await response.json().catch(() => ({}));
  throw new Refusal(detail ? explained(detail) : t("error.server", { status: response.status }), problems);
}

async function call(...request) {
  const response = await send(...request);
  return response.status === 204 ? null : response.json();
}

/** What is at `path`, and a way to replace it that is refused if someone else has done so first. */
export async function checkOut(path) {
  const response = await send("GET", path);
  return [await response.json(), (body) => call("PUT", path, body, { "If-Match": response.headers.get("ETag") })];
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const put = (path, body) => call("PUT", path, body);
export const remove = (path) => call("DELETE", path);
