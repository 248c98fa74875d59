// The typical mistakes of a model. Each changes a record in place, and gives false if it has no place for one.

/** Each number whose path matches, a number in text included, in the order of the data. */
function numbersIn(parent, related, path = "") {
  return Object.entries(parent ?? {}).flatMap(([key, value]) => {
    if (typeof value === "object") return numbersIn(value, related, `${path}/${key}`);
    return /\d/.test(value) && related.test(`${path}/${key}`)
      ? { parent, key, value, path: `${path}/${key}` }
      : [];
  });
}

const isZero = ({ value }) => !/[1-9]/.test(value);
const one = (choices, random, change) =>
  choices.length > 0 && (change(choices[random(choices.length)]), true);

/** Numbers beside one another, or above one another in a list, that differ. */
function neighbours(data, related) {
  const numbers = numbersIn(data, related);
  const below = ({ path }) => path.replace(/\d+(?=\/\w+$)/, (index) => Number(index) + 1);
  return numbers.flatMap((own, at) =>
    [numbers[at + 1], numbers.find(({ path }) => path === below(own))].flatMap((other) =>
      other && other.value !== own.value ? [[own, other]] : [],
    ),
  );
}

/** Moves the decimal mark of a number in text by one place, or adds a zero if it has none. */
function timesTen(text) {
  const [, before, mark, digit, after] = /^(.*\d)([.,])(\d)(\d\D*)$/.exec(text) ?? [];
  if (mark === undefined) return text.replace(/\d[\d,.]*/, (digits) => `${digits.replaceAll(/\D/g, "")}0`);
  return `${before.replaceAll(/[.,]/g, "").replace(/\b0$/, "")}${digit}${mark}${after}`;
}

export const MISTAKES = {
  "a neighbour's value": (data, related, random) =>
    one(neighbours(data, related), random, (pair) => {
      const [to, from] = random(2) ? pair : pair.toReversed();
      to.parent[to.key] = from.value;
    }),
  "a missed line": (data, related, random) => {
    const listsIn = (parent, path) =>
      Object.entries(parent ?? {}).flatMap(([key, value]) => {
        if (!Array.isArray(value)) return typeof value === "object" ? listsIn(value, `${path}/${key}`) : [];
        return value.length > 1 && numbersIn(value, related, `${path}/${key}`).length > 0 ? [value] : [];
      });
    return one(listsIn(data, ""), random, (list) => list.splice(random(list.length), 1));
  },
  "swapped fields": (data, related, random) =>
    one(
      neighbours(data, related).filter(([a, b]) => a.parent === b.parent),
      random,
      ([a, b]) => Object.assign(a.parent, { [a.key]: b.value, [b.key]: a.value }),
    ),
  "a lost sign": (data, related, random) =>
    one(
      numbersIn(data, related).filter((each) => /-/.test(each.value) && !isZero(each)),
      random,
      ({ parent, key, value }) => (parent[key] = typeof value === "number" ? -value : value.replace("-", "")),
    ),
  "a wrong power of ten": (data, related, random) =>
    one(
      numbersIn(data, related).filter((each) => !isZero(each)),
      random,
      ({ parent, key, value }) =>
        (parent[key] =
          typeof value === "number" ? Number(`${value}e${[-2, -1, 1, 2, 3][random(5)]}`) : timesTen(value)),
    ),
};
