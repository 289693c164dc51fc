import { renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import {
  confirm,
  confirmCondensed,
  confirmGrouped,
  confirmLedger,
  confirmPointer,
  confirmRequests,
  confirmUninstall,
  confirmWhole,
  SEARCH,
  statsOf,
} from './facts.js'
import type { ModelRequest, Reply, Step } from './model.js'
import { CODE, type Command, codeLine, LOG_SERVER, type Played, RULE, type Scene } from './scene.js'

const CONFIG = '.config/opencode/opencode.jsonc'
const CONTEXT_TOKENS = 200_000

const task = (subagent_type: string): Reply => ({
  tool: 'task',
  args: { description: 'Look', prompt: 'go', subagent_type },
})
const bash = (command: string): Reply => ({ tool: 'bash', args: { command, description: 'Run' } })
/** OpenCode's ripgrep lists files in any order, and leaves each line's break on it. */
const lineSet = (text = ''): string => text.split('\n').filter(Boolean).sort().join('\n')

function searchSchemas({ body }: ModelRequest): string {
  const { tools } = JSON.parse(body) as { tools: { function: { name: string } }[] }
  return JSON.stringify(tools.filter((tool) => ['grep', 'glob'].includes(tool.function.name)))
}

export function openCodeCommand({ modules }: Scene): Command {
  const env = {
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    npm_config_offline: 'true',
  }
  return { words: [join(modules, `opencode-linux-${process.arch}/bin/opencode`)], env }
}

export function scriptedProvider(url: string): object {
  const models = { 'big-pickle': { limit: { context: CONTEXT_TOKENS, output: 1000 } } }
  const options = { baseURL: `${url}/v1`, apiKey: 'dummy' }
  return {
    model: 'scripted/big-pickle',
    provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models } },
  }
}

/** A running OpenCode. It takes seconds to start, so conversations share one, through the server that its interfaces use. */
interface OpenCode {
  /** Posts to a route under `/session`, and resolves with the answer. */
  post(route: string, body?: object): Promise<{ id: string; info: { parentID: string } }>
  /** One prompt, in a new conversation unless one is named. `prompt` is the id of its message. */
  turn(steps: Step[], session?: string): Promise<Played & { session: string; prompt: string }>
}

function withOpenCode<T>(scene: Scene, more: object, use: (it: OpenCode) => Promise<T>): Promise<T> {
  const { words, env } = openCodeCommand(scene)
  // OpenCode drops whatever it has yet to read when a command ends, with or without Winnow.
  const settings = { ...env, ...more, LINGER: '1' }
  return scene.start([...words, 'serve', '--hostname', '127.0.0.1'], settings, async ({ until, stop }) => {
    const [url] = /http:\S+/.exec(await until(/listening on/))!
    const post: OpenCode['post'] = async (route, body = {}) => {
      const headers = { 'content-type': 'application/json' }
      const response = await fetch(`${url}/session${route}`, { method: 'POST', headers, body: JSON.stringify(body) })
      if (!response.ok) throw new Error(`${route}: ${await response.text()}`)
      return response.json() as never
    }
    const turn: OpenCode['turn'] = async (steps, given) => {
      const session = given ?? (await post('', { title: 'Check' })).id
      let prompt = ''
      const played = await scene.play(steps, async () => {
        prompt = (await post(`/${session}/message`, { parts: [{ type: 'text', text: 'go' }] })).info.parentID
      })
      return { ...played, session, prompt }
    }
    return use({ post, turn }).finally(stop)
  })
}

const readOf = ({ project }: Scene, range = {}, name = 'code.ts'): Reply => ({
  tool: 'read',
  args: { filePath: join(project, name), ...range },
})

async function checkResults(scene: Scene, stock: Played, played: Played): Promise<void> {
  const [failed, long, mcp, first = ''] = played.results
  confirm('rules are given at the start', played.requests[0]!.body.includes(RULE))
  confirmCondensed('a failed command', failed)
  confirmCondensed('output that went to a file', long)
  confirmCondensed('an MCP result', mcp)
  confirm('a read has fewer numbers', first.includes(codeLine(57)) && !first.includes('57: '), first)
  confirmPointer('after a part was read', played.requests[5]!)
  confirm('grep and glob keep their schemas', searchSchemas(played) === searchSchemas(stock), searchSchemas(played))
  const [now, expected] = [played, stock].map(({ results }) => results.slice(5).map(lineSet).join('\n\n'))
  confirm('and their answers and refusals', now === expected, `${now}\n\n${expected}`)
  confirm('a denied command stays denied', !scene.inProject('denied'))
  await confirmLedger((await statsOf(scene)).savedTokens, stock, played)
  await confirmRequests(scene, stock, played)
}

async function checkTools({ turn }: OpenCode): Promise<void> {
  const { requests, results } = await turn([
    bash('sh log.sh 600 0'),
    ({ results }) => ({ tool: 'recall', args: { id: /recall (\w+)/.exec(results[0]!)![1] } }),
    bash('echo fresh > .hidden/more.ts'),
    { tool: 'grep', args: { pattern: '^fresh' } },
    { tool: 'grep', args: { pattern: 'computeLimit' } },
    task('explore'),
    bash('sh log.sh 300 0'),
    { text: 'done' },
    bash(SEARCH),
  ])
  const [, recalled = '', , fresh = '', many = ''] = results
  confirm('recall gives the original', recalled.trimEnd().split('\n').length === 600, recalled)
  confirm('a search sees the write before it', fresh.includes('Line 1: fresh'), fresh)
  confirm('more hits than a page give a map, with their count', /^.* 200 matches/.test(many), many.slice(0, 300))
  confirmGrouped(results.at(-1))
  const subagent = requests[7]!
  confirm('a subagent gets the rules', subagent.body.includes(RULE))
  confirm('and without recall, whole output', subagent.results[0]?.includes('id=200 '), subagent.results[0])
}

/** Each way in which earlier results leave the context, or stay in it. */
async function checkContext(scene: Scene, { post, turn }: OpenCode): Promise<void> {
  const [part, all] = [readOf(scene, { limit: 120 }), readOf(scene)]
  const { session, prompt, requests } = await turn([part, task('general'), all])
  confirmWhole('in a subagent, after its parent has read', requests[3]!)
  const counted = async (): Promise<number> => (await statsOf(scene)).provider.requests
  const [countedBefore, fork] = [await counted(), await post(`/${session}/fork`)]
  const forked = await turn([all], fork.id)
  confirmPointer('in a fork', forked)
  confirm('which counts only its own requests', (await counted()) - countedBefore === forked.requests.length)
  confirmPointer('in a later turn', await turn([all], session))
  await post(`/${session}/revert`, { messageID: prompt })
  confirmWhole('after a rewind', await turn([all], session))

  const compacted = await turn([part, { ...bash('true'), tokens: CONTEXT_TOKENS }, all])
  confirm('rules are there after compaction', compacted.results.length === 1 && compacted.body.includes(RULE))
  confirmWhole('after it', compacted)

  // OpenCode prunes what lies two turns and 40,000 tokens back, if that is over 20,000 tokens.
  const fillers = [...'abcdefg'].map((name) => {
    const copies = [1, 2, 3, 4].map((copy) => CODE.replaceAll('limit', name + copy))
    scene.write(`project/${name}.txt`, copies.join(''))
    return readOf(scene, {}, `${name}.txt`)
  })
  const old = await turn([part, ...fillers])
  for (let count = 0; count < 3; count++) await turn([], old.session)
  const pruned = await turn([all], old.session)
  confirm('old results are pruned', !pruned.results[0]!.includes(codeLine(60)), pruned.results[0])
  confirmWhole('after that', pruned)
}

export async function checkOpenCode(scene: Scene): Promise<void> {
  const { model, node, home, copy, write, run, winnow } = scene
  const { words, env } = openCodeCommand(scene)
  const settings = {
    $schema: 'https://opencode.ai/config.json',
    ...scriptedProvider(model.url),
    permission: { bash: { 'touch *': 'deny' }, grep: { secret: 'deny' }, external_directory: 'deny' },
    mcp: { logs: { type: 'local', command: [node, LOG_SERVER] } },
    compaction: { tail_turns: 0, prune: true },
  }
  const before = `// Mine\n${JSON.stringify(settings, null, 2)}`
  write(CONFIG, before)
  write('project/.hidden/more.ts', `${codeLine(17)}\n`)
  console.log(`  ${(await run([...words, '--version'], env)).trim()}`)

  const steps = [
    bash('sh log.sh 600 3'),
    bash('sh log.sh 3000 0'),
    { tool: 'logs_fetch_log', args: { path: join(home, 'service.log') } },
    readOf(scene, { limit: 120 }),
    readOf(scene),
    { tool: 'grep', args: { pattern: 'limit17\\b', include: '*.ts' } },
    { tool: 'glob', args: { pattern: '*.{ts,sh}' } },
    { tool: 'grep', args: { pattern: 'secret' } },
    { tool: 'grep', args: { pattern: 'ERROR', path: home } },
    bash('touch denied'),
  ]
  await winnow('install', 'opencode')
  await winnow('rule', RULE)
  renameSync(copy, `${copy}.gone`)
  const stock = await withOpenCode(scene, { PATH: `${dirname(rgPath)}:/usr/bin:/bin` }, ({ turn }) => turn(steps))
  renameSync(`${copy}.gone`, copy)
  confirm('it works as before once Winnow has gone', stock.results[0]?.includes('id=150 '), stock.results[0])

  // With no ripgrep on PATH and no network, only Winnow can answer a search.
  await withOpenCode(scene, {}, async (openCode) => {
    await checkResults(scene, stock, await openCode.turn(steps))
    await checkTools(openCode)
    await checkContext(scene, openCode)
  })
  await confirmUninstall(scene, 'opencode', CONFIG, before)
}
