// Colours for one line, in any of the syntaxes. The server's parser alone decides what is valid.

import { make } from "./dom.js";

const LETTER = String.raw`[\p{L}\p{N}\p{M}_]`;
const RULES = "PREMISE|REF|LLE|RW|VCM|XOR|WAND|AND|CC|CM|OR|SUP|S";
const TOKENS = {
  comment: String.raw`(?<!${LETTER})#.*|//.*|/\*.*?(?:\*/|$)`,
  label: String.raw`^\s*(?:(?:${LETTER}|[-.])+|"[^"]+")\s*:(?!=)|^\s*\d+\.(?=\s)`,
  quoted: '"[^"]*"',
  connective: "<->|<=>|->|[!¬&∧∨⊃→↔]|\\|(?!~)|~(?!>)",
  arrow: String.raw`=>|⇒|\|~|~>`,
  number: String.raw`[<>!]=?|[=≥≤≠]|\[[^\]]*\]|\.?\d[\d.,/]*(?:e-?\d+)?%?(?!${LETTER})`,
  keyword: `(?:not|and|or|xor|in|number|date|input|include|prefer|strength|expect|true|false|signature|conditionals|P(?=\\()|${RULES})(?!${LETTER}|-${LETTER})|[⊤⊥]`,
  name: `${LETTER}+(?:-${LETTER}+)*`,
};
const PATTERN = new RegExp(
  Object.entries(TOKENS)
    .map(([kind, source]) => `(?<${kind}>${source})`)
    .join("|"),
  "gu",
);
const LONGEST_COLOURED = 2000;

/** The line as nodes. The token at `column`, counted in characters from 1, is underlined. */
export function highlight(line, column = null) {
  const fault = column && offsetOf(line, column);
  const nodes = [];
  let position = 0;
  const add = (end, kind) => {
    if (end <= position) return;
    const isFault = column && position <= fault && fault < end;
    const className = `token-${kind}${isFault ? " fault" : ""}`;
    nodes.push(make("span", { className }, line.slice(position, end)));
    position = end;
  };
  for (const match of line.slice(0, LONGEST_COLOURED).matchAll(PATTERN)) {
    add(match.index, "plain");
    add(
      match.index + match[0].length,
      Object.keys(TOKENS).find((kind) => match.groups[kind]),
    );
  }
  add(line.length, "plain");
  if (column && fault >= line.length) nodes.push(make("span", { className: "fault" }, "\u00a0"));
  return nodes;
}

export const offsetOf = (line, column) => [...line].slice(0, column - 1).join("").length;
