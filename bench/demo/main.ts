// Plays one coding task through the real DSH, once stock and once with Winnow, and prints what the model received.

import { bundle } from '../../scripts/bundle.js'
import { installDsh } from '../../test/harness/dsh/installation.js'
import { play } from '../../test/harness/dsh/play.js'
import { ensureFixture } from '../../test/harness/fixtures.js'
import { lastResult, type ModelRequest, promptText, type Reply } from '../../test/harness/model.js'
import { type Cell, excerpt, heading, sideBySide, styled } from './columns.js'
import { writeProject } from './project.js'
import { ACTS, type Act, REQUEST, RULE } from './task.js'

interface Run {
  /** For each act, the result that the model received. A skipped act has none. */
  results: string[]
  requests: ModelRequest[]
  /** The reply to the last slash command. */
  status?: string
}

const progress = (text: string): void => console.log(styled({ text, style: 'dim' }))
const size = (text: string): string => `${Buffer.byteLength(text).toLocaleString('en')} bytes`

async function playTask(winnow: boolean): Promise<Run> {
  progress(
    winnow ? 'Installing the Winnow tarball into DSH and playing the task again' : 'Playing the task on stock DSH',
  )
  const dsh = await installDsh({ winnow })
  const results: string[] = []
  let current = -1
  const step = (request: ModelRequest): Reply => {
    if (current >= ACTS.length) return { text: 'Nothing is left to do.' }
    if (current >= 0) results[current] = lastResult(request)
    while (++current < ACTS.length) {
      const call = ACTS[current]!.call(results, request.body.tools?.map((tool) => tool.function.name) ?? [])
      if (!call) continue
      progress(`  ${current + 1}/${ACTS.length} ${ACTS[current]!.title}`)
      return call
    }
    return { text: 'Fixed: discounts now round to the nearest cent.' }
  }
  try {
    writeProject(dsh.cwd)
    const task = winnow ? [`/rule ${RULE}`, REQUEST] : [`${REQUEST} ${RULE}`]
    const turns = [...task, '/compact', 'Go on.', ...(winnow ? ['/winnow status'] : [])]
    const { agentRequests, commands } = await play(dsh, { turns, steps: Array(ACTS.length + 1).fill(step) })
    return { results, requests: agentRequests, status: commands.at(-1)?.text }
  } finally {
    dsh.dispose()
  }
}

const isMet = ({ needs }: Act, result = ''): boolean => needs?.pattern.test(result) ?? true

function column(host: string, act: Act, result: string | undefined): Cell[] {
  if (result === undefined) return [{ text: `${host}: nothing to call`, style: 'dim' }]
  const verdict = act.needs ? `, ${isMet(act, result) ? 'with' : 'WITHOUT'} ${act.needs.label}` : ''
  const title: Cell = { text: `${host}: ${size(result)}${verdict}`, style: isMet(act, result) ? 'bold' : 'red' }
  return [title, ...excerpt(result, act.needs?.pattern)]
}

function afterCompaction(host: string, { requests }: Run): Cell[] {
  const sent = promptText(requests.at(-1)!.body)
  const verdict = (name: string, text: string): Cell =>
    sent.includes(text)
      ? { text: `${name}: word for word`, style: 'green' }
      : { text: `${name}: left to the summarizer`, style: 'red' }
  return [{ text: host, style: 'bold' }, verdict("The user's request", REQUEST), verdict("The user's rule", RULE)]
}

function totals(host: string, { results, requests }: Run): Cell[] {
  const needed = ACTS.filter((act) => act.needs)
  const met = ACTS.filter((act, index) => act.needs && isMet(act, results[index]))
  const { tools = [] } = requests[0]!.body
  return [
    { text: host, style: 'bold' },
    { text: `Needed facts received: ${met.length} of ${needed.length}` },
    { text: `Tool results: ${size(results.join(''))}` },
    { text: `Tool schemas in each request: ${size(JSON.stringify(tools))}` },
    { text: `All ${requests.length} requests: ${size(requests.map(({ body }) => promptText(body)).join(''))}` },
  ]
}

progress('Installing DeepSeek Harness with its own Node and pnpm under test/fixtures/ (about 30 s the first time)')
await ensureFixture('dsh')
await bundle()
const stock = await playTask(false)
const ours = await playTask(true)

console.log(
  `\nThe user asked: ${REQUEST}\nThe user's rule: ${RULE}\nThe model is scripted. The host, the files and the commands are real.`,
)
for (const [index, act] of ACTS.entries()) {
  console.log(heading(`${index + 1}. ${act.title}`))
  console.log(sideBySide(column('Stock', act, stock.results[index]), column('Winnow', act, ours.results[index])))
}
console.log(heading('After /compact'))
console.log(sideBySide(afterCompaction('Stock', stock), afterCompaction('Winnow', ours)))
console.log(heading('In all'))
console.log(sideBySide(totals('Stock', stock), totals('Winnow', ours)))
console.log(`\n${styled({ text: '/winnow status', style: 'bold' })}\n${ours.status}`)
if (!ACTS.every((act, index) => isMet(act, ours.results[index]))) process.exitCode = 1
