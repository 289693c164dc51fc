// A small Fastify service, written for this benchmark, that fails for one client. Its logs come from running it.
// Three reference MCP servers are attached: one serves the logs, one holds the team's notes, and one goes unused.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../../scripts/paths.js'
import { ensureFixture, toolchain } from '../../../test/harness/fixtures.js'
import { run } from '../../../test/harness/process.js'
import { commit, copyCode, linkPackages } from '../repository.js'
import { type Act, act, bash, edit, grep, plan, read, type Task } from '../task.js'

const PLAN = ['Read the notes and the logs', 'Reproduce the error', 'Fix it, with tests', 'Record the incident']
/** Requests in each log. The first ends before the faulty client's first order. */
const LOGS = { 'orders.log.1': 180, 'orders.log': 3000 }
const NOTES = [
  { name: 'orders', entityType: 'service', observations: ['Logs are JSON lines; level 50 is an error'] },
  { name: 'orders runbook', entityType: 'runbook', observations: ['Reproduce with npm run replay before a fix'] },
  { name: 'shop-android', entityType: 'client', observations: ['5.2.0 came out this week and cannot be recalled'] },
]
const THE_ERROR = { pattern: /Cannot destructure property 'rate'/, lookFor: '"level":50' }
const LAST_TEST = "test('refuses an empty order'"
const NEW_TESTS = `test('accepts a currency in lower case', async () => {
  assert.deepEqual((await order({ currency: 'eur' })).json().total, { amount: '11.04', currency: 'EUR' })
})

test('refuses an unknown currency', async () => {
  assert.equal((await order({ currency: 'XYZ' })).statusCode, 400)
})

`
const script = (modules: string, server: string): string =>
  join(modules, `@modelcontextprotocol/server-${server}/dist/index.js`)

function actsFor(logs: string): Act[] {
  const log = join(logs, 'orders.log')
  const incident = { name: 'orders 500s', entityType: 'incident', observations: ['shop-android 5.2.0 sends "eur"'] }
  return [
    plan(PLAN, 0),
    act('mcp__notes__search_nodes', { query: 'orders' }, /level 50 is an error/, /npm run replay/),
    act('mcp__logs__list_allowed_directories', {}, /logs/),
    act('mcp__logs__list_directory_with_sizes', { path: logs }, /orders\.log\.1/),
    act('mcp__logs__get_file_info', { path: log }),
    act('mcp__logs__read_text_file', { path: log, tail: 100 }, /request completed/),
    bash(`grep -c '"level":50' ${logs}/*`, /orders\.log:10/, /orders\.log\.1:0/),
    bash(`grep '"level":50' ${log}`, THE_ERROR, /src\/money\.js:6/, /req-57/),
    bash(`grep -o '"statusCode":[0-9]*' ${log} | sort | uniq -c`, /"statusCode":500/),
    grep('"reqId":"req-57"', { path: log }, /"currency":"eur"/),
    bash(`grep -o '"currency":"[a-zA-Z]*","client":"[^"]*"' ${log} | sort | uniq -c`, /"eur".*shop-android/),
    act('mcp__notes__search_nodes', { query: 'android' }, /cannot be recalled/),
    act('mcp__logs__read_text_file', { path: `${log}.1`, head: 20 }),
    plan(PLAN, 1),
    bash('git status && git log --oneline -5 && git ls-files', /src\/money\.js/),
    read('package.json'),
    read('src/money.js', undefined, /currencies\[code\]/),
    read('src/app.js', undefined, /currency: \{ type: 'string' \}/),
    read('config/currencies.json', undefined, /"EUR"/),
    read('scripts/replay.js'),
    bash('npm run replay', THE_ERROR),
    grep('convert\\(', {}, /src\/app\.js/),
    read('test/orders.js'),
    plan(PLAN, 2),
    edit('test/orders.js', LAST_TEST, NEW_TESTS + LAST_TEST),
    bash('npm test', /fail 2/, /500 !== 400/),
    bash('grep -n -i -A12 "^### preValidation" ../node_modules/fastify/docs/Reference/Hooks.md', /preValidation/),
    edit('src/money.js', 'export function', 'export const CODES = Object.keys(currencies)\n\nexport function'),
    edit('src/app.js', 'import { convert }', 'import { CODES, convert }'),
    edit('src/app.js', "currency: { type: 'string' }", 'currency: { enum: CODES }'),
    bash('npm test', /fail 1/, /accepts a currency in lower case/),
    edit(
      'src/app.js',
      "  app.get('/health'",
      `  app.addHook('preValidation', async ({ body }) => {
    if (typeof body?.currency === 'string') body.currency = body.currency.toUpperCase()
  })

  app.get('/health'`,
    ),
    bash('npm test', /pass 7/),
    bash('npm run replay'),
    bash(`npm run replay -- 3000 | grep -o '"statusCode":[0-9]*' | sort | uniq -c`, /"statusCode":201/),
    bash('git diff', /\+.*toUpperCase/, /\+.*enum: CODES/),
    bash('git commit -am "Accept currency codes in any case" && git status', /3 files changed/),
    plan(PLAN, 3),
    act('mcp__notes__create_entities', { entities: [incident] }),
    act('mcp__notes__create_relations', { relations: [{ from: incident.name, to: 'orders', relationType: 'hit' }] }),
    act('mcp__notes__open_nodes', { names: [incident.name] }, /sends/),
    plan(PLAN, 4),
  ]
}

export const debugLogs: Task = {
  name: 'Debug from logs',
  request:
    'Some customers get a 500 when they order. Production logs are on the logs server and our runbooks on the notes server. Find the cause, fix it, and record the incident.',

  async prepare(scratch) {
    const [repo, logs, modules] = [join(scratch, 'repo'), join(scratch, 'logs'), await linkPackages(scratch)]
    copyCode(join(ROOT, 'bench/e2e/service'), repo)
    await commit(repo, 'Add the orders service')
    mkdirSync(logs)
    for (const [name, count] of Object.entries(LOGS)) {
      const { stdout } = await run((await toolchain()).node, ['scripts/replay.js', String(count)], { cwd: repo })
      writeFileSync(join(logs, name), stdout)
    }
    const notes = join(scratch, 'notes.jsonl')
    writeFileSync(notes, NOTES.map((note) => JSON.stringify({ type: 'entity', ...note })).join('\n'))
    writeFileSync(join(scratch, 'notes.env'), `MEMORY_FILE_PATH=${notes}\n`)
    return {
      logs: [script(modules, 'filesystem'), logs],
      notes: [`--env-file=${join(scratch, 'notes.env')}`, script(modules, 'memory')],
      everything: [script(join(await ensureFixture('mcp-servers'), 'node_modules'), 'everything'), 'stdio'],
    }
  },

  acts: (scratch) => actsFor(join(scratch, 'logs')),
}
