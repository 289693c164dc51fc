// What several drivers need.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { lastResult } from '../../harness/model.js'
import { run } from '../../harness/process.js'
import { winnow } from '../../support/cli.js'
import { hook, inBareShell } from '../../support/hooks.js'
import { recallId } from '../../support/logs.js'

const PAGE_END = /\n\[winnow\] Page full.* lines "(.*)"\.$/

/** The exceptions of a host, where one reason covers several clauses. */
export const because = (reason, ...clauses) => Object.fromEntries(clauses.map((clause) => [clause, reason]))

export const fileIn = (cwd, name) => readFileSync(join(cwd, name), 'utf8')

export async function shell(command, cwd) {
  const { stdout, exitCode } = await run('sh', ['-c', command], { cwd })
  return { output: stdout, exitCode }
}

/** Follows the recall tool from page to page. `call` resolves with the text for the tool's arguments. */
export async function recallByTool(result, call, lines?) {
  const page = await call({ id: recallId(result), lines })
  const next = PAGE_END.exec(page)?.[1]
  return next ? page.replace(PAGE_END, '') + (await recallByTool(result, call, next)) : page
}

/** For a client with hooks: `send` gives the built hook an event, and `recall` runs the command that a result names. */
export async function hooksOf(client, { cwd, home, stock, rule }, moreEnv = {}) {
  const env = { WINNOW_HOME: home, ...moreEnv }
  if (rule) await winnow(['rule', rule], { cwd, env })
  return {
    send: async (event) => (stock ? undefined : hook(client, event, env)),
    recall: async (result) => inBareShell(/^\[winnow\] full output.*?: (.* recall \w+)$/m.exec(result)[1], env),
  }
}

/** Steers the scripted model of a real host one reply at a time. `play` runs the host on the steps it is given. */
export async function steered(play) {
  let [request, answer, onRequest] = []
  const step = (asked) =>
    new Promise((resolve) => {
      ;[request, answer] = [asked, resolve]
      onRequest()
    })
  const ended = play(Array(100).fill(step))
  const nextRequest = () =>
    new Promise((resolve, reject) => {
      onRequest = resolve
      ended.then(() => reject(new Error('The host ended early.')), reject)
    })
  async function reply(message) {
    answer(message)
    await nextRequest()
    return lastResult(request)
  }
  await nextRequest()
  return {
    call: (tool, args) => reply({ tool, args }),
    recall: (result) => recallByTool(result, (args) => reply({ tool: 'recall', args })),
    /** Ends the turn. The driver has lined up a compaction and another turn. */
    compact: () => reply({ text: 'ok' }),
    context: () => JSON.stringify(request.body.messages),
    tools: () => request.body.tools,
    end() {
      answer({ text: 'done' })
      return ended
    },
  }
}
