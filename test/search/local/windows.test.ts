// What can be checked of Windows on any system.
import { Dirent, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { listFolder } from '../../../src/search/local/disk.js'
import { toBytePath } from '../../../src/search/select/byte-path.js'
import { readNow, readScope } from '../../../src/search/select/rule-files.js'
import { diskTree } from '../../../src/search/tree/disk.js'
import { tempDir } from '../../support/files.js'

afterEach(() => vi.restoreAllMocks())

test.each([
  ['C:/app/', ['C:/', 'C:/app/']],
  ['//server/share/app/', ['//server/share/', '//server/share/app/']],
  ['/app/', ['/', '/app/']],
])('ignore files above %s are looked for up to the top of its own drive or share', (folder, expected) => {
  const asked = []
  readNow(readScope(folder, folder), (path) => void asked.push(path))
  expect(asked.filter((path) => path.endsWith('/.ignore'))).toEqual(expected.map((each) => `${each}.ignore`))
})

test('files that a listing takes for links, as it does those of OneDrive, are still files', async () => {
  const root = tempDir({ file: '', 'folder/inner': '' })
  symlinkSync(join(root, 'folder'), join(root, 'link'), 'junction')
  const folder = toBytePath(`${root}/`)
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  for (const method of ['isFile', 'isDirectory', 'isSymbolicLink'])
    vi.spyOn(Dirent.prototype, method).mockReturnValue(method === 'isSymbolicLink')

  expect(listFolder(folder).map((entry) => [entry.name, entry.isFile(), entry.isDirectory()])).toEqual([
    ['file', true, false],
    ['folder', false, true],
    ['link', false, false],
  ])
  const listed = await diskTree({ root, deny: [], allowOutsideRoot: false }).list(folder)
  expect(listed.map(({ name, kind }) => `${name}: ${kind}`).sort()).toEqual([
    'file: file',
    'folder: folder',
    'link: link',
  ])
})
