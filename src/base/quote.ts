/** One word for a POSIX shell, in which nothing is special. */
export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`
}

/** `words` as a person would type them in a POSIX shell: quoted only where they must be. */
export function quoteWords(words: readonly string[]): string {
  const isPlain = (word: string, at: number): boolean =>
    /^[\w@%+=:,./-]+$/.test(word) && (at > 0 || !word.includes('='))
  return words.map((word, at) => (isPlain(word, at) ? word : quote(word))).join(' ')
}
