// The page's state lives in the address's fragment, so that any view can be bookmarked.
import { withQuery } from "./api.js";
import { useLayoutEffect, useState } from "./ui.js";

export const addressOf = (path, query) =>
  withQuery(`#/${path.map(encodeURIComponent).join("/")}`, query);

/** A query string as an object. A name that is repeated gives a list. */
export function parseQuery(text) {
  const query = new URLSearchParams(text);
  const valueOf = (name) => (query.getAll(name).length > 1 ? query.getAll(name) : query.get(name));
  return Object.fromEntries([...query.keys()].map((name) => [name, valueOf(name)]));
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function currentAddress() {
  const [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { path: path.split("/").filter(Boolean).map(decoded), query: parseQuery(query) };
}

export function useAddress() {
  const [address, setAddress] = useState(currentAddress);
  useLayoutEffect(() => {
    const follow = () => setAddress(currentAddress());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

export function go(path, query) {
  location.hash = addressOf(path, query);
}

/** Change part of the query. Null takes a name out. With `replace`, Back skips this step. */
export function amend(changes, { replace = false } = {}) {
  const { path, query } = currentAddress();
  location[replace ? "replace" : "assign"](addressOf(path, { ...query, ...changes }));
}
