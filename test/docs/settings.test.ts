import { expect, it } from 'vitest'
import { checkFilters } from '../../src/condense/filters/examples.js'
import { valueAt } from '../../src/config/layers.js'
import { loadSettings } from '../../src/config/load.js'
import { settingsSchema } from '../../src/config/schema.js'
import { settingNames } from '../../src/config/shape.js'
import { blocksIn, PAGES, proseOf, readPage } from '../support/docs.js'
import { tempDir } from '../support/files.js'

it('docs/settings.md has one row for every setting, with its default', () => {
  const page = readPage('docs/settings.md').replace(/ +/g, ' ')
  const defaults = settingsSchema.parse({})
  const rows = settingNames().map(
    (name) => `| \`${name}\` | \`${JSON.stringify(valueAt(defaults, name.split('.')))}\` |`,
  )
  expect(rows.length).toBeGreaterThan(30)
  expect(rows.filter((row) => page.split(row).length !== 2)).toEqual([])
})

it('every setting that a page names exists', () => {
  const names = settingNames()
  const sections = [...new Set(names.map((name) => name.split('.')[0]))].join('|')
  const named = PAGES.flatMap(
    (page) => proseOf(page).match(RegExp(`(?<=\`)(?:${sections})\\.[\\w.]+(?=\`)`, 'g')) ?? [],
  )
  const exists = (name) => names.some((each) => `${each}.`.startsWith(`${name}.`))
  expect(named.length).toBeGreaterThan(50)
  expect(named.filter((name) => !exists(name) && !/\.(?:ts|json)$|code_mode/.test(name))).toEqual([])
})

// The other JSON blocks are a client's servers, or the arguments of a tool.
const examples = blocksIn('json', 'jsonc').filter(({ code }) => !/"(?:mcpServers|state)"/.test(code))

it.each(examples)('the config.json at $name is valid and changes something', ({ code }) => {
  const { problems, settings } = loadSettings({ home: tempDir({ 'config.json': code }), env: {} })
  expect(problems).toEqual([])
  expect(settings).not.toEqual(settingsSchema.parse({}))
  expect(checkFilters(settings.condense.filters).flatMap((filter) => filter.problems)).toEqual([])
})
