// Calls to the HTTP API. The token travels in a cookie that scripts cannot read.
import { t } from "./words.js";

export class Refusal extends Error {
  constructor(message, problems = []) {
    super(message);
    this.problems = problems;
  }
}

async function call(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const request = isJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(`/api${path}`, { method, ...request }).catch(() => {
    throw new Refusal(t("error.offline"));
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 401) throw new Refusal(t("error.token"));
  const { detail, problems } = await response.json().catch(() => ({}));
  throw new Refusal(detail ?? t("error.server", { status: response.status }), problems);
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const put = (path, body) => call("PUT", path, body);
export const remove = (path) => call("DELETE", path);
