// The interface's language: its strings, and how it writes numbers and times.
import en from "../strings/en.js";
import koErrors from "../strings/ko-errors.js";
import ko from "../strings/ko.js";

const STRINGS = { en, ko };
const wished = [new URLSearchParams(location.search).get("lang"), localStorage.lang, navigator.language.slice(0, 2)];

export const lang = wished.find((code) => Object.hasOwn(STRINGS, code)) ?? "en";
const strings = STRINGS[lang];

export function switchLanguage() {
  localStorage.lang = lang === "en" ? "ko" : "en";
  location.search = `?lang=${localStorage.lang}`;
}

export function t(key, values = {}) {
  const text = (values.count === 1 && strings[`${key}.one`]) || strings[key];
  return text.replace(/\{(\w+)\}/g, (_, name) => (name === "count" ? number(values.count) : values[name]));
}

/** A fixed phrase from the server in this language. Any other stays as it came. */
export const translated = (phrase) => strings[`server.${phrase}`] ?? phrase;

/** An error from the server in this language, if it is a common one. Any other stays in English. */
export function explained(message) {
  for (const [start, said] of Object.entries(lang === "ko" ? koErrors : {})) {
    const pattern = start.replace(/[.()]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.+?)");
    const found = message.match(`^${pattern}`);
    if (found) return said.replace(/\{(\w+)\}/g, (_, name) => found.groups[name]);
  }
  return message;
}

export const number = (value) =>
  value.toLocaleString(lang, { maximumSignificantDigits: Number.isInteger(value) ? 21 : 12 });

export const moment = (iso) => new Date(iso).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });

export const cost = (usd) => (usd === null ? t("cost.unknown") : `$${usd.toFixed(usd && usd < 1 ? 3 : 2)}`);

export function duration(exact) {
  const whole = Math.round(exact);
  return t(whole < 60 ? "time.seconds" : "time.minutes", { minutes: Math.floor(whole / 60), seconds: whole % 60 });
}
