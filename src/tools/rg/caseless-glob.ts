/** A class, an escaped character or a letter. */
const PART = /\[[!^]?\]?[^\]]*\]|\\.|[a-z]/gis
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ']

const otherCase = (letter: string): string => String.fromCharCode(letter.charCodeAt(0) ^ 0x20)

function withBothCases(set: string): string {
  const members = set.slice(1, -1).replace(/^[!^]/, '')
  const ranges = Array.from(members.matchAll(/(.)(?:-(.))?/gs), ([, low, high = low]) => [low!, high!] as const)
  const added = LETTERS.filter((letter) => ranges.some(([low, high]) => low <= letter && letter <= high))
  // A hyphen is a member only while it comes last.
  return set.replace(/-?\]$/, (end) => added.map(otherCase).join('') + end)
}

/** A glob that matches whatever `glob` does under `--iglob`. As in ripgrep, only A to Z have a case. */
export function caselessGlob(glob: string): string {
  return glob.replace(PART, (part) => {
    if (part.startsWith('[')) return withBothCases(part)
    const letter = part.at(-1)!
    return LETTERS.includes(letter) ? `[${letter}${otherCase(letter)}]` : part
  })
}
