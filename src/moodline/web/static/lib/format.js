// Numbers and names as the pages write them.

const LOCALE = "en";

export const number = (value) => value.toLocaleString(LOCALE);
export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;
export const capitalised = (word) => word.replace(/^./u, (first) => first.toUpperCase());

export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

export function signed(value, digits = 2) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export function languageName(code) {
  try {
    return new Intl.DisplayNames(LOCALE, { type: "language" }).of(code);
  } catch {
    return code;
  }
}
