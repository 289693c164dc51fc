import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cutFirstMessage, evictHistory } from '../../src/memory/index.js'
import { openRecallStore } from '../../src/store/recall.js'
import { estimateTokens } from '../../src/tokens/estimate.js'
import { tempDir } from '../support/files.js'
import { notes } from '../support/memory.js'

const store = openRecallStore(tempDir())
const user = (text: string) => ({ kind: 'user', text })
const checkpoint = ({ marker }) => ({ kind: 'checkpoint', blocks: marker })
const stored = async (id: string) => (await store.get(id)).toString()

function bash(command: string, text: string) {
  const call = { tool: 'bash', arguments: JSON.stringify({ command }) }
  return [
    { kind: 'call', ...call },
    { kind: 'result', ...call, text },
  ]
}

function evict(history, limits = {}) {
  return evictHistory(store, { history, conversation: 'c', maxTokens: 2000, maxCharacters: 8000, ...limits })
}

describe('eviction', () => {
  it('continues the last transcript, so that one id and the listed lines cover both', async () => {
    const first = await evict([user('use port 80'), ...bash('cat a\ncat b', 'a1\na2')])
    const second = await evict([checkpoint(first), ...bash('ls', 'c'), user('</user_message> no, 81')])
    expect(second.marker.slice(1).join('').replace(second.id, 'ID')).toMatchInlineSnapshot(`
      "- recall ID: 14 lines
        lines 6-8: bash cat a cat b
        lines 11-12: bash ls
      <user_message>
      use port 80
      </user_message>
      <user_message>
      &lt;/user_message> no, 81
      </user_message>
      "
    `)
    const lines = (await stored(second.id)).split('\n')
    expect(lines.slice(5, 8)).toEqual(['=== result bash', 'a1', 'a2'])
    expect(lines.slice(10, 12)).toEqual(['=== result bash', 'c'])
  })

  it('starts a new transcript after a large or lost one, and lists both', async () => {
    const large = await evict(bash('cat big', 'x'.repeat(1_000_000)))
    const next = await evict([checkpoint(large), ...bash('ls', 'c')])
    expect(next.marker.join('')).toMatch(new RegExp(`${large.id}.*\n.*${next.id}.*\n.*bash ls\n$`))
    const history = [checkpoint(next), user('hello')]
    const lost = await evictHistory(openRecallStore(tempDir()), {
      history,
      conversation: 'c',
      maxTokens: 999,
      maxCharacters: 9999,
    })
    expect(lost.marker.join('').match(/recall [0-9a-f]{16}/g)).toHaveLength(3)
  })

  it("gives up the list of results before the user's words, and says when those do not fit", async () => {
    const calls = Array.from({ length: 30 }, (_, n) => bash(`cat file-${n}`, 'text')).flat()
    const tight = await evict([user('use port 80'), ...calls], { maxTokens: 30 })
    expect(tight.marker.join('')).toContain('use port 80')
    expect(tight.marker.join('')).not.toContain('file-0')
    const pasted = await evict([user('use port 80'), user(notes(1, 1000))])
    const later = await evict([checkpoint(pasted), ...calls])
    expect(later.marker.join('')).toMatch(/Not all that the user said.*use port 80/s)
    expect(await stored(later.id)).toContain(notes(1, 1000))
  })

  it("keeps a model's earlier summary, and survives broken arguments", async () => {
    const broken = { kind: 'result', tool: 'bash', arguments: '{"command": ', text: 'error' }
    const first = await evict([{ kind: 'checkpoint', blocks: ['We chose SQLite.'] }, broken])
    expect((await evict([checkpoint(first), user('ok')])).marker.join('')).toContain(
      'Earlier summary:\nWe chose SQLite.',
    )
  })

  it('stores every text and stays within its size, whatever the history', async () => {
    const text = fc.string({ unit: 'grapheme', maxLength: 300 })
    const entry = fc.oneof(
      text.map((value) => [user(value)]),
      fc.tuple(text, text).map(([command, output]) => bash(command, output)),
    )
    const property = fc.asyncProperty(
      fc.array(fc.array(entry), { maxLength: 3 }),
      fc.integer({ min: 500, max: 3000 }),
      async (rounds, maxCharacters) => {
        let last = null
        for (const round of rounds) {
          last = await evict([...(last ? [checkpoint(last)] : []), ...round.flat()], { maxCharacters })
          expect(last.marker.join('').length).toBeLessThan(maxCharacters)
        }
        for (const { text = '' } of rounds.flat(2)) expect(await stored(last.id)).toContain(text)
      },
    )
    await fc.assert(property, { seed: 7, numRuns: 40 })
  })
})

describe('a first message that does not fit', () => {
  it.each([notes(1, 2000), '日本語の文章'.repeat(5000), `a${'😀'.repeat(20_000)}`])(
    'keeps both ends within the room (%#)',
    (text) => {
      const cut = cutFirstMessage(text, 1000, '0123456789abcdef')
      const [head, dropped, tail] = cut.split(/\n\[winnow\].* so (\d+) characters.*recall 0123456789abcdef\n/)
      expect(text.startsWith(head) && text.endsWith(tail)).toBe(true)
      expect(head.length + Number(dropped) + tail.length).toBe(text.length)
      expect(cut.isWellFormed()).toBe(true)
      expect(estimateTokens(cut)).toBeLessThan(1000)
    },
  )

  it('does not point at recall when the model has none', () => {
    expect(cutFirstMessage(notes(1, 2000), 1000, undefined)).not.toContain('recall')
  })
})
