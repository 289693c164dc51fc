import { describe, expect, it } from 'vitest'
import { CORPORA, lostFacts, readCorpus } from '../../bench/condense/corpus.js'
import { condensed, times, word } from '../support/condense.js'

/** For each runner, its own line about a program, and its label. */
const RUNNERS = {
  pnpm: (name) => [`packages/${name} test$ check`, `packages/${name} test: `],
  Turborepo: (name) => [`@shop/${name}:test: cache miss, executing 5f0c`, `@shop/${name}:test: `],
  concurrently: (name) => [`[${name}] check exited with code 1`, `[${name}] `],
  'docker compose': (name) => [`Attaching to ${name}-1`, `${name}-1  | `],
  'docker build': (name) => [`#${name.length} [2/3] RUN check`, `#${name.length} 1.204 `],
}

/** One line of each output in turn. */
function interleave(runner, outputs) {
  const streams = Object.entries(outputs).map(([name, output]) => {
    const [own, label] = runner(name)
    return [own, ...output.split('\n').map((line) => label + line)]
  })
  return times(Math.max(...streams.map(({ length }) => length)), (n) =>
    streams.flatMap((lines) => lines[n] ?? []).join('\n'),
  )
}

const cases = Object.fromEntries(readCorpus(CORPORA[0]).map((each) => [each.name, each]))

describe.each(Object.entries(RUNNERS))('behind the labels of %s', (_name, runner) => {
  it('two real test runs keep their facts and labels, and lose their passes', () => {
    const [web, store] = [cases['vitest-pass-verbose'], cases['go-test-verbose-fail']]
    const text = condensed(interleave(runner, { web: web.output, store: store.output }), 'make check', 1)
    expect(lostFacts(text, [...web.mustKeep, ...store.mustKeep])).toEqual([])
    expect(text).toContain(`${runner('store')[1]}--- FAIL`)
    expect(text.match(/✓|--- PASS/g).length).toBeLessThan((web.output + store.output).match(/✓|--- PASS/g).length / 20)
  })

  it("one program's findings are not listed under another's", () => {
    const errors = (first) => times(30, (n) => `src/index.ts(${first + n},5): error TS2322: Type 'a' is not 'b'.`)
    const text = condensed(interleave(runner, { web: errors(100), store: errors(500) }))
    expect(text).toContain(`${runner('web')[1]}src/index.ts(100,5)`)
    expect(text).toContain(`${runner('store')[1]}src/index.ts(500,5)`)
    expect(text.match(/29 more: src\/index\.ts:[15]01,/g)).toHaveLength(2)
  })

  it('a diff keeps its bytes', () => {
    const [, label] = runner('web')
    const diff = ['--- a/x', '+++ b/x', '@@ -1 +1 @@', '-old\r', '+new\r'].map((line) => label + line).join('\n')
    expect(condensed(`${interleave(runner, { web: times(200, (n) => `step ${n} done`) })}${diff}\n`)).toContain(diff)
  })
})

it('the first column of a table is no label', () => {
  const text = condensed(times(400, (n) => `user_${n} | avatars/${word(n)}.png`))
  expect(text).toContain('user_0 | ')
  expect(text).not.toContain('by folder')
})
