// Between a draft's source and the words that a person sees and types.

export const wordsOf = (source) => source.replace(/\\([{}|#\\])/g, "$1");

/** A backslash before other punctuation, as in \*, is the draft's own escape, and stays one. */
export const sourceOf = (words) => words.replace(/\s/g, " ").replace(/[{}|#]|\\(?![^\w\s{}|#\\])/g, "\\$&");

/** The draft, and the number of the line on which each of `lines` starts. */
export function draftOf(lines) {
  const written = [];
  const starts = lines.map(({ parts, continues }) => {
    if (written.length && !continues) written.push("");
    return written.push(parts.map((part) => part.source).join(""));
  });
  return { draft: `${written.join("\n")}\n`, starts };
}
