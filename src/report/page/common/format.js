// Numbers and phrases as text. JSON's null stands for a number that is not finite.

const NO_VALUE = "–";

function superscript(integer) {
  return String(integer).replace(/./g, (digit) => (digit === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]));
}

function subscript(digits) {
  return String(digits).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);
}

function withMinus(text) {
  return text.replace("-", "−");
}

/** To `digits` significant digits, with a power of ten if it is very large or small. */
function number(value, digits = 4) {
  if (!Number.isFinite(value)) return NO_VALUE;
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return withMinus(String(rounded));
  const [mantissa, power] = rounded.toExponential().split("e");
  return `${withMinus(mantissa)} × 10${superscript(Number(power))}`;
}

function fixed(value, decimals) {
  if (!Number.isFinite(value) || Math.abs(value) >= 1000) return number(value, 3);
  return withMinus(Number(value.toFixed(decimals)).toFixed(decimals));
}

function percent(share, decimals = 0) {
  return Number.isFinite(share) ? `${fixed(100 * share, decimals)}%` : NO_VALUE;
}

function interval(ends, digits = 4) {
  return ends ? ends.map((end) => number(end, digits)).join(" to ") : NO_VALUE;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function sentence(clause) {
  return `${clause[0].toUpperCase()}${clause.slice(1)}.`;
}

function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}
