import assert from 'node:assert/strict'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { contentId } from '../../src/base/content-id.js'
import { withoutFalseMarks } from '../../src/base/marks.js'
import { hasCiMarks } from '../../src/condense/ci/marks.js'
import { condense, type Limits } from '../../src/condense/index.js'

const MARKER = /^\[winnow\] (cut|shortened) lines (\d+)-(\d+)(?: \((\d+)\))?$/

/** Lines made by `line`, each ended by a newline. */
export function times(count: number, line: (n: number) => string) {
  return Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('')
}

/** A different pronounceable word for each `n`, with no digit for a template to mask. */
export function word(n: number) {
  const syllables = ['ka', 'lo', 'mi', 'nu', 'po', 'ru', 'si', 'to', 'vu', 'zi']
  return [...String(n + 100)].map((digit) => syllables[Number(digit)]).join('')
}

/** Condenses, checks what must hold for any output, and returns the text. By default it is a build's. */
export function condensed(output: string, command = 'make', exitCode?: number, limits?: Limits) {
  const { text, id } = condense({ command, exitCode, output }, limits)
  if (id === undefined) {
    assert.equal(text, output, 'with no id, nothing may change')
    return text
  }
  assert.equal(id, contentId(output))
  assert.match(text, new RegExp(`\\n\\[winnow\\] .*recall ${id}\\n$`))
  assert.deepEqual(condense({ command, exitCode, output: text }), { text }, 'condensing twice changes nothing')
  const options = { disallowedSpecial: new Set<string>() }
  // The tokenizer is quadratic in the length of a word, and a text this much shorter is safe anyway.
  if (text.length > output.length / 20) {
    assert.ok(countTokens(text, options) < countTokens(output, options), 'never more tokens out than in')
  }
  assertEveryLineAccountedFor(output, text)
  return text
}

/** Each line of the original is shown, in order, or lies in a marked range. */
function assertEveryLineAccountedFor(output: string, text: string) {
  const original = output.replace(/\n$/, '').split('\n')
  const shown = text.split('\n')
  const marked = new Uint8Array(original.length)
  for (const line of shown) {
    const match = MARKER.exec(line)
    if (!match || original.includes(line)) continue
    const [first, last] = [Number(match[2]), Number(match[3])]
    assert.ok(first >= 1 && first <= last && last <= original.length, `${line} is out of range`)
    if (match[1] === 'cut') assert.equal(Number(match[4]), last - first + 1)
    marked.fill(1, first - 1, last)
  }
  const isJob = hasCiMarks(output)
  let at = 0
  original.forEach((line, index) => {
    // A line with terminal controls is shown as a terminal would show it.
    if (marked[index] || /[\x1b\x08]|\r(?!$)|\^\[\[/.test(line) || !line.trim()) return
    // A CI service's times and fold markers are left out.
    if (isJob && /\dZ|travis_|section_|##\[/.test(line)) return
    const forms = [line, line.replace(/\r$/, '')].flatMap((form) => [form, withoutFalseMarks(form)])
    while (at < shown.length && !forms.includes(shown[at])) at++
    assert.ok(at++ < shown.length, `line ${index + 1} is neither shown nor marked: ${line.slice(0, 200)}`)
  })
}
