// Words in the reader's language. docs/languages.md says how to mark and translate them.

/**
 * @typedef {Record<string, string | Record<string, string>>} Messages By their English, after any
 *   context. A plural has a form for each of the language's categories
 * @typedef {Record<string, string | number | null | undefined>} Texts
 * @typedef {Record<string, string | number | Node | (string | Node)[]>} Elements
 */

/**
 * A function that gives a string, or children for `h` if some placeholder's value is an element.
 * @template {any[]} Leading
 * @typedef {{(...args: [...Leading, values?: Texts]): string,
 *   (...args: [...Leading, values: Elements]): (string | Node)[]}} Translating
 */

/**
 * @typedef {object} Words
 * @property {Translating<[message: string]>} t
 * @property {Translating<[one: string, many: string, count: number]>} tn Fills `{count}` as well
 * @property {Translating<[context: string, message: string]>} tc For English that has two meanings
 */

export const language = document.documentElement.lang || "en";

/** The browser's own variant of the language, if it has one, so that dates look as at home. */
export const locale = navigator.languages.find((it) => it.startsWith(`${language}-`)) ?? language;

const PLURALS = new Intl.PluralRules(language);
/** Years and ratings are not grouped. */
const NUMBERS = new Intl.NumberFormat(locale, { useGrouping: "min2" });

/** @param {number} number @param {Intl.NumberFormatOptions} [options] */
export const formatNumber = (number, options) =>
  options ? number.toLocaleString(locale, options) : NUMBERS.format(number);

/** @param {Date | number | string} date @param {Intl.DateTimeFormatOptions} [options] */
export const formatDate = (date, options = { dateStyle: "medium" }) =>
  new Date(date).toLocaleString(locale, options);

/** @param {string[]} items @param {Intl.ListFormatType} [type] */
export const formatList = (items, type = "conjunction") =>
  new Intl.ListFormat(language, { type }).format(items);

/** @param {string} path @returns {Promise<Messages>} Without them, the page is in English */
async function load(path) {
  if (language === "en") return {};
  const response = await fetch(`/locale/${path}.json`).catch(() => null);
  return response?.ok ? response.json() : {};
}

/** @param {string} sentence @param {Texts | Elements} [values] @returns {any} */
function fill(sentence, values = {}) {
  const parts = sentence.split(/\{(\w+)\}/).flatMap((part, index) => {
    if (index % 2 === 0) return part;
    const value = Object.hasOwn(values, part) ? values[part] : `{${part}}`;
    return typeof value === "number" ? formatNumber(value) : (value ?? "");
  });
  return parts.some((part) => part instanceof Node) ? parts : parts.join("");
}

/** @param {Messages} messages @returns {Words} */
function wordsFrom(messages) {
  /** @param {string} key @param {string} [form] */
  const find = (key, form = "other") => {
    const found = Object.hasOwn(messages, key) ? messages[key] : undefined;
    return typeof found === "object" ? found[form] : found;
  };
  return {
    t: (message, values) => fill(find(message) ?? message, values),
    tc: (context, message, values) => fill(find(`${context}\u0004${message}`) ?? message, values),
    tn: (one, many, count, values) =>
      fill(find(one, PLURALS.select(count)) ?? (count === 1 ? one : many), { count, ...values }),
  };
}

const site = await load(language);

export const { t, tn, tc } = wordsFrom(site);

/** @type {Map<string, Promise<Words>>} */
const games = new Map();

/**
 * A game's own `t`, `tn` and `tc`.
 * @param {string} url Of anything in the game's folder, such as a view's `import.meta.url`
 */
export function wordsOf(url) {
  const [, game] = url.match(/\/games\/([^/]+)\//) ?? [];
  const words =
    games.get(game) ?? load(`${language}/${game}`).then((own) => wordsFrom({ ...site, ...own }));
  games.set(game, words);
  return words;
}

/** What an offered game declares in Python. @type {(context: string, english: string) => string} */
export const declared = (context, english) => String(site[`${context}\u0004${english}`] ?? english);

/** A game's name or description, an option's label or a bot's name. @param {string} english */
export const gameText = (english) => declared("game", english);
