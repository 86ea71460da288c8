// The page's language: the first of the browser's that the page speaks.

const NORWEGIAN = /^(nb|nn|no)\b/i;
const preferred = navigator.languages.find((tag) => NORWEGIAN.test(tag) || /^en\b/i.test(tag));

export const lang = NORWEGIAN.test(preferred) ? "nb" : "en";

const words = {};

export async function loadWords() {
  Object.assign(words, (await import(`../lang/${lang}.js`)).default);
  document.documentElement.lang = lang;
}

const numbers = new Intl.NumberFormat(lang);
const percents = new Intl.NumberFormat(lang, { style: "percent" });

export const num = (value) => numbers.format(value);
export const percent = (value) => percents.format(value);
export const list = (items) => new Intl.ListFormat(lang === "en" ? "en-GB" : lang).format(items);
export const dateTime = (time) => new Date(time).toLocaleString(lang === "en" ? (preferred ?? lang) : lang, { dateStyle: "medium", timeStyle: "short" });
export const has = (key) => key in words;

/** The words for `key`, with {0}, {1} filled in. A pair of texts is for one and for many of {0}. */
export function t(key, ...values) {
  const entry = words[key] ?? key;
  const text = Array.isArray(entry) ? entry[values[0] === 1 ? 0 : 1] : entry;
  // Isolation keeps a right-to-left name from reordering the sentence around it.
  const show = (value) => (typeof value === "number" ? num(value) : /[^\0-\u058f]/.test(value) ? `\u2068${value}\u2069` : value);
  return text.replace(/\{(\d)\}/g, (_, index) => show(values[index]));
}

/** The table's sentences are also printed on consoles, where backticks mark a command. */
export const plain = (english) => english.replace(/`([^`]+)`/g, "“$1”");

/** The table speaks English; its sentences come with a code by which other languages find theirs. */
export const translated = (kind, code, english, ...values) => (has(`${kind}.${code}`) ? t(`${kind}.${code}`, ...values) : plain(english));

/** A refusal in the page's language. One about a house rule names it as the form does. */
export function refusalText({ code, error }) {
  if (!code?.startsWith("rule.") || !has(code)) return translated("error", code, error);
  return t(has(`limits.${code}`) ? `limits.${code}` : "limits.points", t(code));
}
