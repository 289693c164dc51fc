import { readFileSync } from 'node:fs'
import { decompress } from 'fzstd'
import { expect, it } from 'vitest'
import { contentOf, framesOf, storedFrame } from '../../../../src/base/zstd-frames.js'
import { mendLog } from '../../../../src/hosts/dsh/logs/mend.js'
import { isDshCommand } from '../../../../src/hosts/dsh/logs/running.js'
import { dataIn, portableSource } from '../../../../src/hosts/dsh/logs/sources.js'
import { addOldConversation } from '../../../support/dsh-logs.js'
import { tempDir } from '../../../support/files.js'

const NAME = 'session.jsonl.zstd'
const log = readFileSync(addOldConversation(tempDir()))
const linesOf = (bytes) => Buffer.from(decompress(bytes)).toString().split('\n')
const withoutSources = (line) => line && JSON.parse(line, (key, value) => (key === 'source' ? undefined : value))

it("changes only the sources of Winnow's messages", () => {
  const [before, after] = [linesOf(log), linesOf(mendLog(NAME, log).bytes)]
  expect(after.map(withoutSources)).toEqual(before.map(withoutSources))
  expect(after.filter((line, at) => line !== before[at])).toHaveLength(5)
})

it('leaves alone what only quotes such a source, and keeps bytes that are not text', () => {
  const source = { kind: 'winnow-pins', v: 1 }
  const quoting = [
    { type: 'user/message', data: { content: [{ text: JSON.stringify(source) }], source: { kind: 'user' } } },
    { type: 'tool/result', data: { meta: { source } } },
  ]
  const text = Buffer.from(`${quoting.map((event) => `${JSON.stringify(event)}\n`).join('')}{"cut":"\xe4`, 'latin1')
  expect(mendLog('session.jsonl', text)).toEqual({ bytes: text, records: 0 })
})

it('leaves no own kind, and loses no whole line, wherever a crash has cut the log', () => {
  const linesIn = (bytes) => Array.from(framesOf(bytes), contentOf).join('').split('\n').slice(0, -1)
  const ends = Array.from(framesOf(log), ({ bytes }) => bytes.byteOffset - log.byteOffset + bytes.length)
  for (const length of ends.flatMap((end) => [end - 40, end - 2, end + 1, end + 6, end + 10])) {
    const cut = log.subarray(0, length)
    const after = linesIn(mendLog(NAME, cut).bytes)
    expect(after.map(withoutSources)).toEqual(linesIn(cut).map(withoutSources))
    expect(after.join()).not.toContain('"kind":"winnow-')
  }
})

it.each([0, 1, 128 * 1024, 300_000])('stores %i bytes in a frame', (size) => {
  const content = Buffer.alloc(size, 'abc')
  expect(Buffer.from(decompress(storedFrame(content))).equals(content)).toBe(true)
})

it('reads a source as it was first written, as it is written below format 3, and as format 4 renames that', () => {
  const own = { kind: 'winnow-tools', form: 'notice', summary: 'winnow-data', tools: ['a'] }
  const { plugin, ...portable } = portableSource(own, 'Text')
  for (const source of [own, { ...portable, plugin }, { ...portable, kind: `plugin:${plugin}` }]) {
    expect(dataIn(source, 'winnow-tools').tools).toEqual(['a'])
    expect(dataIn(source, 'winnow-pins')).toBeUndefined()
  }
  expect(dataIn({ kind: 'plugin:winnow-tools' }, 'winnow-tools')).toBeUndefined()
})

it('tells DSH from programs that only name it', () => {
  const hosts = [
    'dsh',
    'node /usr/local/bin/dsh web',
    '/opt/node/bin/node --no-warnings /home/a b/.npm-global/bin/dsh --profile headless',
    'node /home/a/.npm/_npx/1f/node_modules/.bin/dsh web',
    '"C:\\Program Files\\nodejs\\node.exe" C:\\npm\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js web',
    '/venv/lib/deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-linux-x64 web',
    '/Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness',
  ]
  const others = ['node /bin/winnow install dsh', 'vim notes/dsh', 'code /src/deepseek-harness', 'node /dsh/main.js']
  expect([...hosts, ...others].filter(isDshCommand)).toEqual(hosts)
})
