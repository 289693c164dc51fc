// Each test runs the real code on a small input. Each loads its own part, so a damaged file fails one test.

import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Feature } from '../../base/features.js'
import { counted, errorMessage } from '../../base/text.js'
import { openRecallStore } from '../../store/recall.js'
import type { Check } from '../types.js'
import { expectThat } from './check.js'

const SAMPLE_TOOLS = [
  { name: 'send_mail', description: 'Send a message', inputSchema: { type: 'object' } },
  { name: 'open_ticket', description: 'Report a bug', inputSchema: { type: 'object' } },
]

const reinstall = (feature: Feature): string =>
  `Install Winnow again. If that does not help, report it, and meanwhile run "winnow off ${feature}".`

async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'winnow-doctor-'))
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }))
}

const search: Check = {
  name: 'search',
  fix: `Check that the folder for temporary files is writable. ${reinstall('search')}`,
  run: ({ runtime }) =>
    inScratchFolder(async (root) => {
      const { openWorkspace } = await import('../../search/index.js')
      await writeFile(join(root, 'old.txt'), 'hay\nneedle 1\n')
      const { index, freshness } = runtime.settings().search
      const workspace = await openWorkspace({ root, index, freshness })
      try {
        await workspace.ready()
        expectThat((await workspace.grep({ pattern: 'needle' })).total === 1, 'a match was not found')
        await writeFile(join(root, 'new.txt'), 'needle 2\n')
        expectThat((await workspace.grep({ pattern: 'ne+dle \\d' })).total === 2, 'a new file was not searched')
        return `found a match, then one in a file just written (freshness: ${workspace.status().freshness})`
      } finally {
        await workspace.close()
      }
    }),
}

const condense: Check = {
  name: 'condense',
  fix: reinstall('condense'),
  run: () =>
    inScratchFolder(async (home) => {
      const { runOffThread } = await import('../../conversation/shorten/thread.js')
      const error = 'ERROR the disk is full'
      const lines = Array.from({ length: 600 }, (_, at) => (at === 200 ? error : `INFO request ${at} served`))
      const output = lines.join('\n')
      const result = await runOffThread({ output, exitCode: 1, filters: [], rtkEnv: undefined }, home, output.length)
      expectThat(result?.text.includes(error), 'a long log was not condensed with its error kept')
      const original = await openRecallStore(home).get(result!.id)
      expectThat(original.toString() === output, 'the original came back changed')
      return `cut a log from ${result!.before} to ${result!.after} tokens, kept its error and recalled it`
    }),
}

const filters: Check = {
  name: 'filters',
  fix: 'Correct the filter or its example under condense.filters.',
  async run({ runtime }) {
    const { checkFilters } = await import('../../condense/filters/examples.js')
    return checkFilters(runtime.settings().condense.filters).map(({ name, examples, problems }) =>
      problems.length === 0
        ? { status: 'ok', detail: `${name}: ${counted(examples, 'example')} passed` }
        : { status: 'fail', detail: `${name}: ${problems.join('; ')}`, fix: filters.fix },
    )
  },
}

const rewrite: Check = {
  name: 'rewrite',
  fix: reinstall('rewrite'),
  async run() {
    const { guard } = await import('../../rewrite/guard.js')
    expectThat(guard('git status', 'rtk git status').ok, 'the guard refused a harmless rewrite')
    expectThat(!guard('git status src', 'rtk git status').ok, 'the guard let a dropped argument through')
    return 'the guard passed a harmless rewrite and refused a dropped argument'
  },
}

const rtk: Check = {
  name: 'rtk',
  fix: 'Put rtk on PATH, or run "winnow off rtk".',
  async run({ runtime }) {
    if (!runtime.enabled('rtk')) return []
    const { rtkAnswers, rtkCompress } = await import('../../conversation/rtk.js')
    expectThat(await rtkAnswers(runtime.env), 'rtk is switched on, but is not on PATH or does not answer')
    if (await rtkCompress('make', Buffer.from('compiled\n'.repeat(1000)), runtime.env)) return 'rtk answers'
    return "rtk proposes commands, but does not compress output that is already there, so Winnow's condenser does"
  },
}

const defer: Check = {
  name: 'defer',
  fix: reinstall('defer'),
  async run() {
    const { createToolIndex } = await import('../../catalog/index.js')
    const index = createToolIndex(SAMPLE_TOOLS)
    expectThat(index.search('reporting bugs')[0]?.name === 'open_ticket', 'a tool was not found by its description')
    return 'found a tool by its description'
  },
}

const embeddings: Check = {
  name: 'ranking',
  fix: 'Check defer.embeddings and its key, or empty its url. Meanwhile tools are ranked by words alone.',
  async run({ runtime }) {
    const settings = runtime.settings().defer
    if (!settings.embeddings.url) return []
    const { createToolFinder } = await import('../../catalog/index.js')
    const faults: string[] = []
    const warn = (_message: string, cause: unknown): void => void faults.push(errorMessage(cause))
    await inScratchFolder((home) =>
      createToolFinder({ home, env: runtime.env, settings: () => settings, warn }).find(
        SAMPLE_TOOLS,
        'something broke',
      ),
    )
    expectThat(faults.length === 0, `the embeddings endpoint failed: ${faults[0]}`)
    return 'the embeddings endpoint answers'
  },
}

const pins: Check = {
  name: 'pins',
  fix: reinstall('pins'),
  async run() {
    const { dueRules, pinRule } = await import('../../memory/index.js')
    const { rules } = pinRule([], { text: 'Keep this.', by: 'user' })
    const hidden = { value: rules, digest: dueRules(rules, undefined)?.digest ?? '', visible: false }
    expectThat(dueRules(rules, hidden)?.text.includes('Keep this.'), 'a rule was lost when compaction hid it')
    return 'a rule came back when compaction hid it'
  },
}

export const FEATURE_CHECKS = [search, condense, filters, rewrite, rtk, defer, embeddings, pins]
