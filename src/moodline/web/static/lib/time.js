// Instants, as the clock of a chosen time zone shows them.

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

const STYLES = {
  date: { dateStyle: "medium" },
  moment: { dateStyle: "medium", timeStyle: "short" },
  clock: { timeStyle: "short" },
  // Swedish is written as ISO 8601 is.
  input: { dateStyle: "short", timeStyle: "medium", locale: "sv" },
};
const formats = new Map();

// Browsers still list these under their cities' old names.
const RENAMED = {
  "Asia/Calcutta": "Asia/Kolkata", "Asia/Katmandu": "Asia/Kathmandu", "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh", "Europe/Kiev": "Europe/Kyiv",
};
const renamed = (zone) => RENAMED[zone] ?? zone;
const own = renamed(Intl.DateTimeFormat().resolvedOptions().timeZone);

export const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone").map(renamed).sort()];
export const OWN_ZONE = ZONES.includes(own) ? own : "UTC";

function formatOf(style, timeZone) {
  const key = `${style} ${timeZone}`;
  const { locale = "en-GB", ...options } = STYLES[style];
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, { ...options, timeZone }));
  return formats.get(key);
}

export function isZone(zone) {
  try {
    return Boolean(formatOf("date", zone));
  } catch {
    return false;
  }
}

export const isTime = (time) => time != null && !Number.isNaN(new Date(time).getTime());

export function written(time, zone, style = "moment") {
  return isTime(time) ? formatOf(style, zone).format(new Date(time)) : String(time ?? "");
}

export function writtenSpan(first, last, zone, style = "date") {
  return formatOf(style, zone).formatRange(new Date(first), new Date(last));
}

const wallClock = (time, zone) => written(time, zone, "input").replace(" ", "T");

/** The value for an `<input type="datetime-local">`. */
export const toInput = (time, zone) => (isTime(time) ? wallClock(time, zone).slice(0, 16) : "");

/** The instant at which the zone's clocks show an input's value. */
export function fromInput(value, zone) {
  const shown = Date.parse(`${value}Z`);
  if (!value || Number.isNaN(shown)) return null;
  const offsetAt = (instant) => Date.parse(`${wallClock(instant, zone)}Z`) - instant;
  // Around a change of clocks, the offset is the day before's or the day after's.
  const guesses = [shown - DAY_MS, shown + DAY_MS].map((near) => shown - offsetAt(near));
  return isoOf(guesses.find((guess) => guess + offsetAt(guess) === shown) ?? guesses[0]);
}

export const isoOf = (time) => (isTime(time) ? new Date(time).toISOString().replace(".000", "") : null);
