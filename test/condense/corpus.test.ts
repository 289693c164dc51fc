import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, it } from 'vitest'
import { CORPORA, FAILING_LOGS, labelledLines, lostFacts, median, readCorpus } from '../../bench/condense/corpus.js'
import { condense } from '../../src/condense/index.js'
import fuzzRecognisers from '../fuzz/recognisers.fuzz.js'
import { condensed } from '../support/condense.js'

describe('real outputs', () => {
  it.each(CORPORA.flatMap(readCorpus))('$name keeps every fact', ({ output, command, exitCode, mustKeep }) => {
    expect(lostFacts(condensed(output, command, exitCode), mustKeep)).toEqual([])
  })

  it('keeps every fact with no command, no exit code and Windows line ends', () => {
    // It is told from other installs only by the packages that were asked for.
    const needCommand = ['apt-get-install']
    for (const { name, output, mustKeep } of readCorpus(CORPORA[0])) {
      if (needCommand.includes(name)) continue
      expect(lostFacts(condensed(output.replaceAll('\n', '\r\n'), ''), mustKeep), name).toEqual([])
    }
  })

  it('saves 88% of the tokens of builds, tests and logs, and 75% in the median case', () => {
    const isAnswer = ({ name, family }) =>
      /^(?:listing|json|search|git|system)$/.test(family) || /-l(?:s|ist)/.test(name)
    const counts = readCorpus(CORPORA[0])
      .filter((input) => !isAnswer(input))
      .map((input) => [countTokens(input.output), countTokens(condense(input).text)])
    const total = (side) => counts.reduce((sum, pair) => sum + pair[side], 0)
    expect(1 - total(1) / total(0)).toBeGreaterThan(0.88)
    expect(median(counts.map(([before, after]) => 1 - after / before))).toBeGreaterThan(0.75)
  })

  it.each(FAILING_LOGS)(
    'keeps the facts of failing logs, and 97% of the lines that explain them, in a median of 4,000 tokens (%#)',
    (folder) => {
      const results = readCorpus(folder).map((input) => ({ ...input, text: condense(input).text }))
      for (const { name, text, mustKeep } of results) expect(lostFacts(text, mustKeep), name).toEqual([])
      const shown = results.flatMap((result) => labelledLines(result).map((line) => result.text.includes(line)))
      expect(shown.filter(Boolean).length / shown.length).toBeGreaterThan(0.97)
      expect(median(results.map(({ text }) => countTokens(text)))).toBeLessThanOrEqual(4000)
    },
  )

  it('holds its properties when they are mutated', () => {
    for (let seed = 1; seed <= 60; seed++) fuzzRecognisers(seed)
  })
})
