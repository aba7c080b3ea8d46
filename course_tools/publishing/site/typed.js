// What a learner types, as a number. It is read piece by piece, and is never run as code.
class Unreadable extends Error {}
const HOW = "Write a number such as 0.375 or 1500, or a calculation such as 3/8, with no words or units.";

function numeral(text) {
  if (/^[1-9]\d{0,2}([, ])\d{3}(\1\d{3})*(\.\d+)?$/.test(text)) return Number(text.replace(/[, ]/g, ""));
  if (/^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/.test(text)) return Number(text.replace(",", "."));
  throw new Unreadable(`I cannot tell which number ${text} is. ${HOW}`);
}

function typedNumber(typed) {
  // NFKC would make 3² into 32, and 1½ into 11/2.
  if (/\p{No}/u.test(typed)) throw new Unreadable(HOW);
  const text = typed.normalize("NFKC").toLowerCase().replace(/[−–]/g, "-").replace(/×/g, "*").replace(/÷/g, "/");
  const word = text.trim().replace(/^float\(["'](.*)["']\)$/, "$1");
  if (/^(nan|undefined)$/.test(word)) return NaN;
  if (/^-?(inf|infinity|∞)$/.test(word)) return word[0] === "-" ? -Infinity : Infinity;
  const pieces = text.match(/[.,]?\d(?:[\d.,]| (?=\d))*(?:e[-+]?\d+)?|[^\s\p{Sc}]/gu) ?? [];
  const take = (...signs) => signs.includes(pieces[0]) && pieces.shift();

  function single() {
    if (take("-")) return -single();
    let value;
    if (take("(")) {
      value = sum();
      if (!take(")")) throw new Unreadable("A bracket is not closed.");
    } else if (/\d/.test(pieces[0] ?? "")) value = numeral(pieces.shift());
    else throw new Unreadable(HOW);
    return take("%") ? value / 100 : value;
  }
  function product() {
    let value = single();
    for (let sign; (sign = take("*", "/")); ) {
      const next = single();
      if (sign === "/" && next === 0) throw new Unreadable("That divides by zero. If you mean that it has no value, write: undefined");
      value = sign === "*" ? value * next : value / next;
    }
    return value;
  }
  function sum() {
    let value = product();
    for (let sign; (sign = take("+", "-")); ) value += sign === "+" ? product() : -product();
    return value;
  }

  const value = sum();
  if (pieces.length) throw new Unreadable(HOW);
  if (!Number.isFinite(value)) throw new Unreadable("That number is too large.");
  return Number(value.toPrecision(15)); // so that 0.1 * 30 is a whole number
}

// All of its digits, unless they are a calculation's endless ones.
function written(value) {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace("infinity", "inf");
  const endless = Number(value.toPrecision(13)) !== value;
  return String(endless ? Number(value.toPrecision(Math.abs(value) < 1000 ? 6 : 12)) : value);
}
const grouped = (text) => text.replace(/(?<=^-?\d+)(?=(\d{3})+(\.|$))/g, ",");
