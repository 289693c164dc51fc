// Generated patterns and texts for the scanner. They share a small alphabet, so that matches and near misses are common.
import fc from 'fast-check'

const LETTERS = [...'aabbcksKSAB_01 -.é', 'É', 'ſ', '\u212a', 'ß', 'σ', 'ς', 'Σ', '中', '😀', '\u0301', '\u00a0', '\t']
const WORDS = [
  'task',
  'Task',
  'TASKS',
  'taſ\u212a',
  'abab',
  'backs',
  'a_b0',
  'école',
  'ÉCOLE',
  'Back_0'.repeat(3),
  'abc10'.repeat(17),
]
const BROKEN = [[0xff], [0x80], [0xc3], [0xe4, 0xb8], [0xed, 0xa0, 0x80], [0xc0, 0xaf], [0xf4, 0x90, 0x80, 0x80]]
const split = (text: string) => text.trim().split(/\s+/)
const CLASSES = split(String.raw`
  . \w \W \d \D \s \S \pL \p{Lu} \P{Ll} \p{Greek} [ab] [^a] [a-k] [^\w\s] [\w--a] [[:upper:]] [[:^alpha:]] []a] [^]s]
  [a-z&&[^k]] [k~~K] [é-中] [\s\d] [\n-b] \x41 \xe9 \u00e9 \x{17f} \t \r \. [Kk] [sſ] (?s:.) (?R:.)
  (?-u:.) (?-u:\w) (?-u:\W) (?-u:\S) (?-u:[^a]) (?-u:\xff) (?-u:\xC3) (?-u:\xbf) (?-u:[\x7f-\xc3]) (?-u:[^\W\xff]) (?-u:k)`)
const LOOKS = split(String.raw`
  ^ $ \A \z \b \B \< \> \b{start} \b{end} \b{start-half} \b{end-half}
  (?-u:\b) (?-u:\B) (?-u:\<) (?-u:\>) (?-u:\b{start-half}) (?-u:\b{end-half})`)
const REPEATS = split('* + ? *? +? ?? {2} {0} {1,3} {2,} {0,2}? {4}')
const GROUPS = split('( (?: (?: (?i: (?-i: (?U: (?x: (?-u:')
const NOISE = split(String.raw`( ) [ ] { } \ | * \n \0 \x00 (?i) (?x) (?-u) # (?<n> (?=a) \1 [^ - &&`)

const escaped = (text: string) => text.replaceAll('.', '\\.')
const pick = <Value>(values: Value[], weight: number) => ({ arbitrary: fc.constantFrom(...values), weight })

const atom = fc.oneof(pick(LETTERS.map(escaped), 12), pick(WORDS, 8), pick(CLASSES, 12), pick(LOOKS, 5), pick(NOISE, 1))

function regex(depth: number): fc.Arbitrary<string> {
  const group = () => fc.tuple(fc.constantFrom(...GROUPS), regex(depth - 1)).map(([open, body]) => `${open}${body})`)
  const unit = depth === 0 ? atom : fc.oneof({ arbitrary: atom, weight: 4 }, group())
  const piece = fc.tuple(unit, fc.oneof(pick([''], 3), pick(REPEATS, 1))).map((parts) => parts.join(''))
  const branch = fc.array(piece, { minLength: depth === 2 ? 1 : 0, maxLength: 4 }).map((pieces) => pieces.join(''))
  const branches = fc.array(branch, { minLength: 2, maxLength: 3 }).map((all) => all.join('|'))
  return fc.oneof({ arbitrary: branch, weight: 3 }, branches)
}

const plainText = fc.array(fc.constantFrom(...WORDS, ...LETTERS), { maxLength: 2 }).map((parts) => parts.join(''))
const sometimes = fc.oneof(pick([false], 4), pick([true], 1))
const flags = { word: sometimes, ignoreCase: sometimes, smartCase: sometimes }

export const queries = fc.oneof(
  { arbitrary: fc.record({ pattern: regex(2), ...flags }), weight: 6 },
  fc.record({ pattern: fc.array(regex(0), { minLength: 2, maxLength: 3 }), ...flags }),
  fc.record({ pattern: fc.array(plainText, { minLength: 1, maxLength: 10 }), literal: fc.boolean(), ...flags }),
)

const fragment = fc.oneof(
  pick(
    LETTERS.map((letter) => Buffer.from(letter)),
    20,
  ),
  pick(
    WORDS.map((word) => Buffer.from(word)),
    8,
  ),
  pick(
    BROKEN.map((bytes) => Buffer.from(bytes)),
    2,
  ),
  pick([Buffer.from('\r')], 1),
)

/** No line starts with a continuation byte: there ripgrep's own answer depends on the line before. */
const line = fc
  .tuple(fc.array(fragment, { maxLength: 8 }), fc.constantFrom('\n', '\n', '\r\n'))
  .map(([fragments, terminator]) => Buffer.concat([...fragments, Buffer.from(terminator)]))
  .filter((bytes) => bytes[0] !== 0x80)

export const texts = fc
  .tuple(fc.array(line, { minLength: 1, maxLength: 120, size: 'max' }), fc.boolean())
  .map(([lines, terminated]) => Buffer.concat(lines).subarray(0, terminated ? undefined : -1))

const contextLines = fc.constantFrom(0, 0, 0, 1, 3)
export const contexts = fc.record({ before: contextLines, after: contextLines })
