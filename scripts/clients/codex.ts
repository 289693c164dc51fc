import { join } from 'node:path'
import {
  confirm,
  confirmCondensed,
  confirmGrouped,
  confirmLedger,
  confirmPointer,
  confirmUninstall,
  confirmWhole,
  recallCommandIn,
  SEARCH,
  statsOf,
} from './facts.js'
import type { ModelRequest, Reply, Step } from './model.js'
import { type Command, codeLine, type Played, RULE, type Running, type Scene } from './scene.js'

const CONFIG = '.codex/config.toml'
const COMPACT_AT = 100_000

const shell = (cmd: string): Reply => ({ tool: 'exec_command', args: { cmd } })
const script = (cmd: string): Reply => ({
  tool: 'exec',
  args: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)`,
})

const [PART, ALL] = [shell('head -n 120 code.ts'), shell('cat code.ts')]

/** It names no model, so that Codex uses its default one. */
export function codexConfig(url: string): string {
  return `model_provider = "scripted"
model_auto_compact_token_limit = ${COMPACT_AT}
analytics.enabled = false
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "KEY" }
`
}

/** Steps for a parent that reads a part and starts a subagent, which reads all. The two ask the model in any order. */
function withSubagent(history: 'all' | 'none', seen: ModelRequest[]): Step[] {
  const agents = (tool: string, args: object): Reply => ({ tool, namespace: 'collaboration', args })
  const [parent, child] = [[agents('wait_agent', {})], [ALL]]
  const route = (request: ModelRequest): Reply => {
    const { thread_id, session_id } = JSON.parse(request.body).client_metadata
    if (thread_id !== session_id) seen.push(request)
    return (thread_id === session_id ? parent : child).shift() ?? { text: 'done' }
  }
  return [PART, agents('spawn_agent', { task_name: history, message: 'go', fork_turns: history }), route, route, route]
}

/** Through the server that Codex's own interfaces use, since `codex exec` cannot go back a turn. */
async function checkThreads({ play }: Scene, { send, until }: Running): Promise<void> {
  let id = 0
  async function ask(method: string, params: object) {
    send({ id: ++id, method, params })
    const { result, error } = JSON.parse(await until(new RegExp(`^\\{"(?:id":${id},|error")`)))
    if (error) throw new Error(`${method}: ${error.message}`)
    return result
  }
  const open = async (method: string, params = {}): Promise<string> =>
    (await ask(method, { ...params, sandbox: 'workspace-write', config: { bypass_hook_trust: true } })).thread.id
  let lastTurn = ''
  const turn = (threadId: string, steps: Step[]): Promise<Played> =>
    play(steps, async () => {
      lastTurn = (await ask('turn/start', { threadId, input: [{ type: 'text', text: 'go' }] })).turn.id
      await until(new RegExp(`"turn/completed".*"id":"${lastTurn}"`))
    })

  await ask('initialize', { clientInfo: { name: 'check', version: '1' } })
  const threadId = await open('thread/start')
  await turn(threadId, [PART])
  const beforeTurnId = lastTurn
  confirmWhole('in a fork', await turn(await open('thread/fork', { threadId }), [ALL]))
  confirmPointer('in a later turn', await turn(threadId, [ALL]))
  await ask('thread/revert', { threadId, beforeTurnId })
  confirmWhole('after a rewind', await turn(threadId, [ALL]))

  const [heir, fresh]: [ModelRequest[], ModelRequest[]] = [[], []]
  await turn(await open('thread/start'), withSubagent('all', heir))
  confirmPointer("in a subagent with its parent's history", heir.at(-1)!)
  await turn(await open('thread/start'), withSubagent('none', fresh))
  confirmWhole('in one without', fresh.at(-1)!)
  confirm('it gets the rules', fresh[0]!.body.includes(RULE))
}

export function codexCommand({ node, modules }: Scene): Command {
  return { words: [node, join(modules, '@openai/codex/bin/codex.js')], env: { KEY: 'dummy' } }
}

export async function checkCodex(scene: Scene): Promise<void> {
  const { model, write, read, inProject, run, winnow, play } = scene
  const { words: program, env: key } = codexCommand(scene)
  // The last option stands for the user's own step of trusting the hooks.
  const exec = ['exec', '--skip-git-repo-check', '-s', 'workspace-write', '--dangerously-bypass-hook-trust']
  const codex = (steps: Step[], env = {}, ...words: string[]): Promise<Played> =>
    play(steps, () => run([...program, ...exec, ...words, 'go'], { ...key, ...env }))
  const modeNow = async (): Promise<string> => (await winnow('doctor').catch(String)).replace(/\s+/g, ' ')
  write(CONFIG, codexConfig(model.url))
  write('.codex/rules/default.rules', 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n')
  console.log(`  ${(await run([...program, '--version'])).trim()}`)

  confirm('install offers the direct shell', (await winnow('install', 'codex')).includes('--direct-shell'))
  const scripted = await codex([script('sh log.sh 600 3')])
  console.log(`  ${JSON.parse(scripted.body).model}`)
  confirm("a script's command is left whole", scripted.results[0]?.includes('id=400 '), scripted.results[0])
  confirm('and nothing is counted', (await statsOf(scene)).calls === 0)
  await winnow('rule', RULE)
  confirm('rules are given all the same', (await codex([])).body.includes(RULE))
  confirm('doctor names the mode', (await modeNow()).includes('runs commands from a script'))

  const before = read(CONFIG)
  await winnow('install', 'codex', '--direct-shell')
  const steps = [shell('sh log.sh 1500 3'), PART, ALL, shell('touch denied')]
  const stock = await codex(steps, { WINNOW_DISABLE: 'all' })
  const savedBefore = (await statsOf(scene)).savedTokens
  const played = await codex(steps)
  const [failed = ''] = played.results
  confirm('rules are given at the start', played.requests[0]!.body.includes(RULE))
  confirmCondensed('a failure that Codex cut', failed)
  confirm('its exit code is kept', failed.startsWith('Process exited with code 3\n'), failed)
  confirmPointer('after a part was read', played.requests[3]!)
  confirm('a forbidden command stays forbidden', !inProject('denied'))
  await confirmLedger((await statsOf(scene)).savedTokens - savedBefore, stock, played)

  const tidied = await codex([shell(SEARCH), shell('nl -ba code.ts | sed -n 20,99p')])
  const [hits, numbered = ''] = tidied.results
  confirmGrouped(hits)
  confirm('a numbered read has fewer numbers', numbered.includes(codeLine(57)) && !numbered.includes('57\t'), numbered)
  await codex([PART])
  confirmPointer('after a resume', await codex([ALL], {}, 'resume', '--last'))

  const compacted = await codex([
    shell('sh log.sh 1500 3'),
    ({ results }) => shell(`${recallCommandIn(results[0])} --lines 1-200`),
    PART,
    { ...shell('true'), tokens: 2 * COMPACT_AT },
    { text: 'A summary.' },
    ALL,
  ])
  const { requests, results, body } = compacted
  const recalled = requests[2]!.results[1]!
  confirm(
    'the last line recalls it in the sandbox',
    recalled.split('Output:\n')[1]?.split('\n').length === 201,
    recalled,
  )
  confirm('that recall is counted', (await statsOf(scene)).recalls === 1)
  confirm('rules are back after compaction in mid-turn', results.length === 1 && body.includes(RULE), results.length)
  confirmWhole('after it', compacted)
  await scene.start([...program, 'app-server'], key, (server) => checkThreads(scene, server))
  await confirmUninstall(scene, 'codex', CONFIG, before)
}
