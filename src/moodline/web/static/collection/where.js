// A filter, as the address and the server's routes both spell it.
import { capitalised } from "../lib/format.js";
import { written } from "../lib/time.js";

const FILTERS = [
  "search", "since", "until", "emotion", "sentiment", "author", "place", "language", "source",
  "field", "weekday", "hour",
];
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));

const WEEKDAYS = ["Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"];

const isSet = (value) => value != null && value !== "" && value.length !== 0;
const listOf = (value) => [value ?? []].flat();

export const filtersIn = (query) =>
  Object.fromEntries(FILTERS.filter((name) => isSet(query[name])).map((name) => [name, query[name]]));

/** The posts of `where` that `filter`, from a chart or a summary, picks out as well. */
export function narrowed(where, { fields, ...filter }) {
  const both = { ...where, ...filtersIn(filter) };
  // A bucket at the edge of the chosen period reaches beyond it.
  if (where.since && !(new Date(filter.since) > new Date(where.since))) both.since = where.since;
  if (where.until && !(new Date(filter.until ?? NaN) < new Date(where.until))) both.until = where.until;
  both.search = [...new Set(`${where.search ?? ""} ${filter.search ?? ""}`.match(/\S+/g))].join(" ");
  const pairs = Object.entries(fields ?? {}).map((pair) => pair.join("="));
  both.field = [...new Set([...listOf(where.field), ...pairs])];
  return filtersIn(both);
}

/** A filter as a request's body spells it. One of the `columns` may have "=" in its name. */
export function asJson({ field, ...where }, columns) {
  const pairs = listOf(field).map((pair) => {
    const name = columns.toSorted().findLast((one) => pair.startsWith(`${one}=`)) ?? pair;
    return [name, pair.slice(name.length + 1)];
  });
  return { ...where, fields: Object.fromEntries(pairs) };
}

function inWords(name, value, zone) {
  if (name === "since") return `From ${written(value, zone)}`;
  if (name === "until") return `Before ${written(value, zone)}`;
  if (name === "weekday") return `${WEEKDAYS[value]}days`;
  if (name === "hour") return `${value}:00 to ${value}:59`;
  if (name === "field") return value.replace("=", ": ");
  return `${capitalised(name)}: ${value}`;
}

/** Each condition in words, with the change to the address that lifts it. */
export const conditionsOf = (where, zone) =>
  Object.entries(where).flatMap(([name, values]) =>
    listOf(values).map((value) => ({
      words: inWords(name, value, zone),
      lifted: { [name]: listOf(values).filter((other) => other !== value) },
    })),
  );
