// Reads shown results the way a model is meant to, and rebuilds each original from the texts shown so far. It shares no
// code with the product. Only lines that were really shown can be named, so a pointer at a pointer fails.

const POINTER =
  /^\[winnow\] (?:output )?lines (\d+)-(\d+): same as (?:lines (\d+)-\d+ )?in the (?:(\d+)\w\w )?last (.*?)(?:, but (?:each with the sign "(.)"|(numbered on from the line above)))?$/
const FOOTER = /\[winnow\] full output: recall [0-9a-f]{16}\n$/
const FOLDER = /^\[winnow\] …\/ below stands for (.*)$/

export function createReader() {
  let texts = []

  function add(label) {
    const lines = new Map()
    texts.push({ label, lines })
    return lines
  }

  /** The lines that a pointer names, each `{ sign, text }`, or nothing if `line` is no pointer. */
  function follow(line, known) {
    const [, from, to, theirs = from, age = 1, label, sign, numberedOn] = POINTER.exec(line) ?? []
    if (!from) return undefined
    const source = known.filter((text) => text.label === label).at(-age)
    const lines = Array.from({ length: to - from + 1 }, (_, n) => source?.lines.get(Number(theirs) + n))
    if (lines.includes(undefined)) throw new Error(`This pointer dangles: ${line}`)
    return { from: Number(from), lines, sign, numberedOn }
  }

  /** A read whose host puts `gutter(number)` before each line. */
  function numbered(label, shown, gutter) {
    const [known, seen, result] = [texts.slice(), add(label), []]
    const isThin = /^\d+→/m.test(shown)
    let next = 0
    for (const line of shown.replace(FOOTER, '').replace(/\n$/, '').split('\n')) {
      const pointer = follow(line, known)
      if (pointer) {
        next = pointer.from
        for (const { text } of pointer.lines) result.push(gutter(next++) + text)
        continue
      }
      const mark = (isThin ? /^(\d+)→/ : /^ *(\d+)(?:\t|: )/).exec(line)
      if (mark) next = Number(mark[1])
      const text = line.slice(mark?.[0].length)
      seen.set(next, { sign: '', text })
      result.push(gutter(next++) + text)
    }
    return `${result.join('\n')}\n`
  }

  /** Output with no numbers of the host's. `signOf` finds what a diff or a search puts before a file's line. */
  function plain(label, shown, { first = 1, signOf = () => '' } = {}) {
    const [known, seen, result] = [texts.slice(), add(label), []]
    let next = first
    for (const line of shown.replace(FOOTER, '').replace(/\n$/, '').split('\n')) {
      const pointer = follow(line, known)
      if (pointer && pointer.from !== next) throw new Error(`Line ${next} was due, and not: ${line}`)
      if (!pointer && !FOLDER.test(line))
        seen.set(next++, { sign: signOf(line), text: line.slice(signOf(line).length) })
      if (!pointer) result.push(line)
      for (const { sign, text } of pointer?.lines ?? []) {
        const own = pointer.numberedOn ? `${Number.parseInt(result.at(-1), 10) + 1}-` : (pointer.sign ?? sign)
        result.push((signOf(own + text) ? own : '') + text)
        next++
      }
    }
    return `${result.join('\n')}\n`
  }

  function hits(label, shown) {
    let [folder, file] = ['', '']
    const lines = plain(label, shown, { signOf: (line) => /^\d+[:-]/.exec(line)?.[0] ?? '' }).split('\n')
    const result = lines.flatMap((line) => {
      const grouped = /^\d+([:-])/.exec(line)
      if (grouped) return file + grouped[1] + line
      const whole = line.replace(/^…\//, () => folder)
      if (FOLDER.test(line)) folder = FOLDER.exec(line)[1]
      else if (/^[^:]+\.ts$/.test(whole)) file = whole
      else return whole
      return []
    })
    return result.join('\n')
  }

  return {
    numbered,
    plain,
    hits,
    diff: (label, shown) => plain(label, shown, { signOf: (line) => /^(?!--- a|\+\+\+ b)[-+ ]/.exec(line)?.[0] ?? '' }),
    wrote(label, text) {
      const lines = add(label)
      for (const [at, line] of text.split('\n').entries()) lines.set(at + 1, { sign: '', text: line })
    },
    forget() {
      texts = []
    },
  }
}
