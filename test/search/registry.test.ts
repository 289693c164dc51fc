import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createWorkspaceRegistry } from '../../src/search/index.js'
import { tempDir } from '../support/files.js'

const itself = async (workspace) => workspace
const isOpen = (workspace) =>
  workspace.glob({ pattern: '*' }).then(
    () => true,
    () => false,
  )

test('one root has one workspace, until its options change or the registry closes', async () => {
  const root = tempDir()
  let options = { index: false }
  const registry = createWorkspaceRegistry({ options: () => options })
  expect(registry.status(root)).toBeUndefined()
  const [first, second] = await Promise.all([registry.use(root, itself), registry.use(join(root, 'x/..'), itself)])
  expect(second).toBe(first)
  expect(registry.status(root).index).toBe('off')

  const replacement = await registry.use(root, async (old) => {
    options = { index: true }
    const fresh = await registry.use(root, itself)
    expect(await isOpen(old)).toBe(true)
    return fresh
  })
  await expect.poll(() => isOpen(first)).toBe(false)
  expect(await isOpen(replacement)).toBe(true)
  await registry.close()
  expect(await isOpen(replacement)).toBe(false)
  await expect(registry.use(root, itself)).rejects.toMatchObject({ code: 'UNAVAILABLE' })
})

test('a root is released when it is idle or crowded out, but not while it is in use', async () => {
  const [one, two] = [tempDir(), tempDir()]
  const registry = createWorkspaceRegistry({ idleMs: 50, maxRoots: 1 })
  await registry.use(one, async (workspace) => {
    await registry.use(two, itself)
    expect(registry.status(two)).toBeUndefined()
    await new Promise((resolve) => setTimeout(resolve, 100))
    expect(await isOpen(workspace)).toBe(true)
  })
  expect(registry.status(one)).toBeDefined()
  await expect.poll(() => registry.status(one)).toBeUndefined()
  await registry.close()
})

test('a root that could not be opened is tried again', async () => {
  const root = join(tempDir(), 'later')
  const registry = createWorkspaceRegistry()
  await expect(registry.use(root, itself)).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' })
  mkdirSync(root)
  expect(await registry.use(root, isOpen)).toBe(true)
  await registry.close()
})
