/**
 * The average number of tokens that one character adds, by what it is and what precedes it. Fitted by least squares to
 * the DeepSeek V3 and o200k tokenizers over code, schemas, logs and prose; `npm run bench -- tokens` checks other text.
 */
export const PRICE = {
  /** Part of a token that is already paid for. */
  free: 0,
  wordAfterSpace: 0.95,
  /** After a lone `.` or `_`. */
  wordAfterMark: 0.12,
  /** After any other lone mark. */
  wordAfterPathMark: 0.38,
  wordAfterOther: 1.05,
  camelHump: 0.82,
  /** A hump after one or two letters, as in base64. */
  earlyHump: 1.48,
  /** From the 13th letter of a word. */
  lateLetter: 0.25,
  /** From the 4th letter of a word that no space precedes. */
  gluedLetter: 0.04,
  /** From the third consonant in a row. */
  consonantCluster: 0.29,
  rareLetter: 0.15,
  capitalRun: 0.27,
  letterRepeat: 0.13,
  /** Both tokenizers cut numbers into groups of three. */
  digitGroup: 1,
  /** The first digit, and the space that cannot join it. */
  spaceBeforeDigit: 2,
  /** The second blank in a row. */
  indent: 0.88,
  lineBreak: 1.09,
  markStart: 1.19,
  /** From the fifth mark in a row. */
  longMarkRun: 0.35,
  /** The same blank or mark again, as in a ruler. */
  repeat: 0.03,
  control: 1,
  /** Unless it ends a common pair, which is free. */
  han: 0.81,
  hanStart: 0.5,
  spaceBeforeHan: 1.42,
  wideMark: 0.89,
  kana: 0.59,
  hangul: 0.85,
  accent: 0.43,
  cyrillic: 0.3,
  otherScript: 0.47,
  symbol: 1.2,
  /** Half of an emoji. */
  surrogate: 0.93,
} as const
