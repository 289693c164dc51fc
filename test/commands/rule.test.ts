import { expect, it } from 'vitest'
import { runRuleCommand } from '../../src/commands/rule.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { pinStore } from '../support/memory.js'

function setUp(...texts: string[]) {
  const store = pinStore()
  store.saveRules(texts.map((text) => ({ text, by: 'user' })))
  const runtime = createRuntime({ host: 'test' })
  return {
    store,
    rule: (input: string) => runRuleCommand(runtime, store, input),
    texts: () => store.rules().map(({ text }) => text),
  }
}

it.each([
  'list every change',
  'remove unused imports',
  'remove 2 blank lines',
  'remove console.log',
  'listen',
  'add a test for every fix',
  'delete nothing in data/',
  'clear names over short ones',
  '--force is banned',
  'two\n  lines',
])('pins %j as typed', (text) => {
  const { rule, texts } = setUp()
  expect(rule(` ${text} `)).toEqual({ kind: 'success', text: `Pinned rule 1: ${text}` })
  expect(texts()).toEqual([text])
})

it('pins anything after --', () => {
  const { rule, texts } = setUp()
  rule('-- remove 1')
  expect(texts()).toEqual(['remove 1'])
})

it.each(['remove', 'remove all', 'remove 0', 'remove -1', 'remove 1.5', 'remove 3', 'remove 1 3', 'help', '--'])(
  'refuses %j and changes nothing',
  (input) => {
    const { rule, texts } = setUp('a', 'b')
    expect(rule(input).kind).toBe('error')
    expect(texts()).toEqual(['a', 'b'])
  },
)

it.each(['lsit', 'clear', 'clear all', 'delete', 'remvoe 1', 'edit 1 use tabs', 'add', 'add tests first'])(
  'gives a hint for %j, and pins nothing',
  (input) => {
    const { rule, texts } = setUp('a')
    expect(rule(input)).toEqual({ kind: 'error', text: expect.stringContaining(`"/rule -- ${input}"`) })
    expect(texts()).toEqual(['a'])
  },
)

it.each([
  ['add use tabs', ['a', 'use tabs']],
  ['add "tests first"', ['a', 'tests first']],
  ['delete 1', []],
  ['rm #1', []],
  ['ls', ['a']],
])('takes %j in its obvious meaning', (input, left) => {
  const { rule, texts } = setUp('a')
  expect(rule(input).kind).toBe('success')
  expect(texts()).toEqual(left)
})

it('removes by the numbers of one listing, and shows the new numbers', () => {
  const { rule } = setUp('a', 'b', 'c')
  expect(rule('Remove #1, 3 1').text).toBe('Removed: a\nRemoved: c\nRenumbered, 1 pinned rule:\n1. b')
  expect(rule('').text).toBe(rule('LIST').text)
})

it("pins a rule once, and makes the model's pin the user's", () => {
  const { store, rule } = setUp()
  store.saveRules([{ text: 'a', by: 'model' }])
  expect(rule('a').text).toBe("Rule 1 was the model's and is now yours.")
  expect(rule('a').text).toBe('Already pinned as rule 1.')
  expect(store.rules()).toEqual([{ text: 'a', by: 'user' }])
})

it('hands back a rule that does not fit', () => {
  const text = 'x'.repeat(8001)
  expect(setUp().rule(text)).toEqual({
    kind: 'error',
    text: expect.stringContaining(`Shorten it.\nNot pinned: ${text}`),
  })
})
