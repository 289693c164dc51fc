// Times `present` for a 2,000-line read late in a 2 MB conversation, beside a plain write of the same bytes, and checks
// that a conversation's memory stops growing.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { ROOT } from '../scripts/paths.js'
import { type CallResult, createWinnow, type WinnowConversation } from '../src/index.js'

const ROUNDS = 40
const READ_LINES = 2000
const CONVERSATION_BYTES = 2 * 2 ** 20

const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
const corpus = sources
  .filter((path) => path.endsWith('.ts'))
  .flatMap((path) => readFileSync(join(ROOT, 'src', path), 'utf8').split('\n'))

/** Real source lines, each made distinct from those of every other `file`. */
function linesOf(file: number): string[] {
  const start = (file * READ_LINES) % (corpus.length - READ_LINES)
  return corpus.slice(start, start + READ_LINES).map((line) => line.replace(/\w{3}/, `$&${file}`))
}

function readOf(file: number, lines = linesOf(file)): CallResult<string> {
  const numbered = lines.map((line, at) => `${String(at + 1).padStart(6)}\t${line}`)
  return { kind: 'read', tool: 'read', args: { path: `src/${file}.ts` }, output: numbered.join('\n') }
}

/** Presents new files until the conversation has been shown `bytes` more. */
async function fill(conversation: WinnowConversation, firstFile: number, bytes: number): Promise<void> {
  for (let file = firstFile, size = 0; size < bytes; file++) size += (await conversation.present(readOf(file))).length
}

async function timed(work: () => unknown): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

const home = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
try {
  const winnow = await createWinnow({ host: 'bench', home })
  const conversation = winnow.conversation('timed')
  const times: Record<string, number[]> = { 'New file': [], 'Same file, 3 lines changed': [], 'Plain write': [] }
  for (let round = 0; round < ROUNDS; round++) {
    if (round % 10 === 0) await conversation.compacted().then(() => fill(conversation, 0, CONVERSATION_BYTES))
    const file = 1000 + round
    const changed = linesOf(file).map((line, at) => (at % 700 === 300 ? `// round ${round}` : line))
    const [first, second] = [readOf(file), readOf(file, changed)]
    const work = [
      () => conversation.present(first),
      () => conversation.present(second),
      () => writeFileSync(join(home, `${file}`), first.output),
    ]
    for (const [at, list] of Object.values(times).entries()) list.push(await timed(work[at]!))
  }
  console.log(`| ${READ_LINES}-line read | Median |\n|---|--:|`)
  for (const [name, list] of Object.entries(times))
    console.log(`| ${name} | ${list.sort((a, b) => a - b)[ROUNDS >> 1]!.toFixed(2)} ms |`)

  setFlagsFromString('--expose-gc')
  const collect: () => void = runInNewContext('gc')
  console.log('\n| Shown so far | Heap |\n|--:|--:|')
  for (let part = 1; part <= 5; part++) {
    await fill(conversation, 10_000 * part, 10 * CONVERSATION_BYTES)
    collect()
    console.log(`| ${part * 20} MB | ${Math.round(process.memoryUsage().heapUsed / 2 ** 20)} MiB |`)
  }
} finally {
  rmSync(home, { recursive: true, force: true })
}
