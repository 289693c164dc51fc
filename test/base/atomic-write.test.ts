import { readdirSync, readFileSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { writeAtomically } from '../../src/base/atomic-write.js'
import { tempDir } from '../support/files.js'

vi.mock('node:fs/promises', async (real) => ({ ...(await real()), rename: vi.fn((await real()).rename) }))

it('waits on Windows for a file that is held open', async () => {
  const folder = tempDir({ a: 'old' })
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  onTestFinished(() => platform.mockRestore())
  const held = Object.assign(new Error('held open'), { code: 'EPERM' })
  rename.mockRejectedValueOnce(held).mockRejectedValueOnce(held)
  await writeAtomically(join(folder, 'a'), 'new')
  expect(readFileSync(join(folder, 'a'), 'utf8')).toBe('new')
  expect(readdirSync(folder)).toEqual(['a'])
})
