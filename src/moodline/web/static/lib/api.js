// Calls to the server. Each failure becomes a Refusal whose message is a sentence for the user.

class Refusal extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(message, status) {
    super(message);
    this.status = status;
    // What was asked for is gone or forbidden, so asking again will not help.
    this.isFinal = [401, 403, 404].includes(status);
  }
}

/** `path` with a query. Blank values are left out, and a list repeats its name. */
export function withQuery(path, values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value].flat().filter((one) => one != null && one !== "").map((one) => [name, one]),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export const collectionPath = (name) => `/v1/collections/${encodeURIComponent(name)}`;
export const roomPath = (id) => `/v1/rooms/${encodeURIComponent(id)}`;

export async function call(path, { json, file, key, signal, method } = {}) {
  const headers = {};
  if (json) headers["Content-Type"] = "application/json";
  if (file) headers["Content-Type"] = "application/octet-stream";
  if (key) headers.Authorization = `Bearer ${key}`;
  const body = json ? JSON.stringify(json) : file;
  method ??= body ? "POST" : "GET";
  let response;
  try {
    response = await fetch(path, { method, headers, body, signal });
    if (response.ok) return response.status === 204 ? null : await response.json();
  } catch {
    throw new Refusal("The server cannot be reached. Check that it is running.", 0);
  }
  if (response.status === 401) dispatchEvent(new Event("signed-out"));
  const { detail } = await response.json().catch(() => ({}));
  const fallback = `The server answered ${response.status}. Its log may say why.`;
  throw new Refusal(typeof detail === "string" ? detail : fallback, response.status);
}
