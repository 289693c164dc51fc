/**
 * The average number of tokens in what is not one common token. Fitted by least squares to the DeepSeek V3 and o200k
 * tokenizers over code, schemas, logs and prose; `npm run bench -- tokens` checks other text.
 */
export const PRICE = {
  /** A word that makes a common token with the piece before it. */
  joinedWord: 0.11,
  /** The first two letters of a rare word. */
  rareAfterBlank: 1.36,
  /** The same after a lone mark, which takes the first letters into its own token. */
  rareAfterMark: 0.64,
  rareAfterOther: 1.89,
  /** Each further letter. */
  letter: 0.09,
  /** From the 13th letter. */
  lateLetter: 0.24,
  consonantCluster: 0.2,
  capital: 0.2,
  /** A small letter after several capitals, as in base64. */
  afterCapitals: 1.52,
  letterRepeat: 0.2,
  /** Two blanks or more. */
  indent: 0.87,
  tab: 0.86,
  breakAfterMark: 0.12,
  /** The first two marks of a rare run. */
  rareMarks: 1.56,
  /** Each further mark. */
  mark: 0.44,
  /** The same mark or line break again, as in a ruler. */
  repeat: 0.03,
  control: 1,
  /** Unless it ends a common pair, which is free. */
  han: 0.88,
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
