import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { valueAt } from '../../src/config/layers.js'
import { loadSettings } from '../../src/config/load.js'
import { settingsSchema } from '../../src/config/schema.js'
import { settingNames } from '../../src/config/shape.js'
import { tempDir } from '../support/files.js'

const page = readFileSync(new URL('../../docs/settings.md', import.meta.url), 'utf8').replace(/ +/g, ' ')

it('docs/settings.md has a row for every setting, with its default', () => {
  const defaults = settingsSchema.parse({})
  const rows = settingNames().map(
    (name) => `| \`${name}\` | \`${JSON.stringify(valueAt(defaults, name.split('.')))}\` |`,
  )
  expect(rows.length).toBeGreaterThan(30)
  expect(rows.filter((row) => !page.includes(row))).toEqual([])
})

it('its example is valid', () => {
  const home = tempDir({ 'config.json': /```jsonc\n(.*?)```/s.exec(page)[1] })
  expect(loadSettings({ home, env: {} })).toMatchObject({ problems: [], settings: { features: { find: true } } })
})
