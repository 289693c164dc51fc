import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { FEATURES } from '../../src/base/features.js'
import { loadSettings } from '../../src/config/load.js'
import { saveSwitches } from '../../src/config/save.js'
import { tempDir } from '../support/files.js'

async function saved(content, feature, on) {
  const home = tempDir({ 'config.json': content })
  await saveSwitches(home, [feature], on)
  expect(loadSettings({ home, env: {} }).settings.features[feature]).toBe(on)
  return readFileSync(join(home, 'config.json'))
}

it('keeps comments where they are, with the indent, the line ending and unknown keys', async () => {
  const lines = ['// mine', '{', '\t"features": {', '\t\t"ls": true, // handy', '\t},', '\t"later": 1', '}', '']
  const result = await saved(lines.join('\r\n'), 'ui', false)
  expect(result.toString()).toBe(lines.toSpliced(4, 0, '\t\t"ui": false,').join('\r\n'))
})

it.each([
  ['UTF-8 with a BOM', (text) => Buffer.from(`\uFEFF${text}`), '\uFEFF'],
  ['UTF-16 LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'), ''],
  ['UTF-16 BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(), ''],
])('changes a short switch in place in %s, and saves UTF-8', async (_name, encode, mark) => {
  expect(await saved(encode('{"find": true} // é'), 'find', false)).toEqual(Buffer.from(`${mark}{"find": false} // é`))
})

it('leaves a file alone if saving would lose bytes that do not decode', async () => {
  const bytes = Buffer.from('{} // é', 'latin1')
  const home = tempDir({ 'config.json': bytes })
  await expect(saveSwitches(home, ['ui'], false)).rejects.toThrow(/config.json was left.*line 1, column 7.*as UTF-8/)
  expect(readFileSync(join(home, 'config.json'))).toEqual(bytes)
})

it('keeps a section that has the name of the feature, and a file that is only a comment', async () => {
  expect(JSON.parse(await saved('{"search": {"index": false}}', 'search', false)).search).toEqual({ index: false })
  expect((await saved('// later', 'ui', false)).toString()).toBe(
    '// later\n{\n  "features": {\n    "ui": false\n  }\n}\n',
  )
})

it.each(['{"ui": true', '[]', '{"features": 3}'])('leaves %s alone', async (content) => {
  const home = tempDir({ 'config.json': content })
  await expect(saveSwitches(home, ['ui'], false)).rejects.toThrow('was left as it is')
  expect(readFileSync(join(home, 'config.json'), 'utf8')).toBe(content)
  expect(readdirSync(home)).toEqual(['config.json'])
})

it('writes through a link', async () => {
  const home = tempDir({ 'dotfiles/winnow.json': '{}' })
  symlinkSync(join(home, 'dotfiles/winnow.json'), join(home, 'config.json'))
  await saveSwitches(home, ['ui'], false)
  expect(lstatSync(join(home, 'config.json')).isSymbolicLink()).toBe(true)
  expect(readFileSync(join(home, 'dotfiles/winnow.json'), 'utf8')).toContain('"ui": false')
})

it('loses none of several changes made at once, in a new home', async () => {
  const home = join(tempDir(), 'new')
  await Promise.all(FEATURES.map((feature) => saveSwitches(home, [feature], true)))
  expect(Object.values(loadSettings({ home, env: {} }).settings.features)).not.toContain(false)
})
