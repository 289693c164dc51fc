/**
 * Whether `text` matches `pattern`, in which `*` stands for any characters, and with `anyOne`, `?` for one. It only
 * ever returns to the last `*`, so no pattern can make it backtrack for long.
 */
export function matchesWildcard(pattern: string, text: string, { anyOne = false } = {}): boolean {
  let [inPattern, inText, afterStar, resumeAt] = [0, 0, -1, 0]
  while (inText < text.length) {
    const wanted = pattern[inPattern]
    if (wanted === '*') [afterStar, resumeAt] = [++inPattern, inText]
    else if (wanted === text[inText] || (anyOne && wanted === '?')) [inPattern, inText] = [inPattern + 1, inText + 1]
    else if (afterStar < 0) return false
    else [inPattern, inText] = [afterStar, ++resumeAt]
  }
  return /^\**$/.test(pattern.slice(inPattern))
}
