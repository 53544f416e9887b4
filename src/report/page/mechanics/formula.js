// Energy terms, named as in law.json, as MathML and as plain text.

function parseTerm(name) {
  const [, exponential, base, axes, squared] = name.match(/^(exp\()?([IK]\d)(?:_(\d+))?(\^2)?/);
  const atRest = { I1: "3", I2: "3", K2: "3√3", I4: "1", I5: "1" }[base];
  return { exponential, base, axes, squared, atRest };
}

function termText(name) {
  const { exponential, base, axes, squared } = parseTerm(name);
  const power = `${subscript(base)}${axes ? `,${subscript(axes)}` : ""}${squared ? "²" : ""}`;
  return exponential ? `exp(${power})` : power;
}

function mathml(tag, ...children) {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  element.append(...children);
  if (tag === "mo") element.setAttribute("stretchy", "false");
  return element;
}

const mi = (text) => mathml("mi", text);
const mn = (text) => mathml("mn", text);
const mo = (text) => mathml("mo", text);
const mrow = (...children) => mathml("mrow", ...children);
const thinSpace = () => mathml("mtext", "\u2009");

function argumentMath({ base, axes, squared, atRest }) {
  const index = mn(axes ? `${base[1]},${axes}` : base[1]);
  const invariant =
    base === "K2" ? mathml("msubsup", mi("I"), index, mn("3/2")) : mathml("msub", mi("I"), index);
  const shifted = atRest ? mrow(mo("("), invariant, mo("−"), mn(atRest), mo(")")) : invariant;
  return squared ? mathml("msup", shifted, mn("2")) : shifted;
}

function termMath({ term, amplitude, exponent }) {
  const parts = parseTerm(term);
  const times = (factor) => mrow(mn(number(factor)), thinSpace(), argumentMath(parts));
  if (!parts.exponential) return times(amplitude);
  return mrow(
    mn(number(amplitude)),
    thinSpace(),
    mo("["),
    mi("exp"),
    mo("("),
    times(exponent),
    mo(")"),
    mo("−"),
    mn("1"),
    mo("]"),
  );
}

/** Each term is an element of its own, so that a long law breaks between terms. */
function addFormula(parent, terms, lead = []) {
  const formula = parent.append("div").attr("class", "formula");
  const add = (...children) =>
    formula.append("span").call((span) => {
      span.node().append(mathml("math", ...children));
    });
  if (lead.length > 0) add(...lead);
  terms.forEach((term, i) => {
    if (i > 0) add(mo("+"));
    add(termMath(term)).attr("class", "term").datum(term.term);
  });
  return formula;
}

function addHeadlineFormula(parent, terms, colourOf) {
  addFormula(parent, terms, [mi("ψ"), mo("=")])
    .classed("headline", true)
    .selectAll(".term")
    .style("border-color", colourOf);
}
