import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { TESTED } from '../../src/hosts/tested.js'

test('doctor calls tested the versions that the fixtures pin', () => {
  const pinned = ['pi', 'clients', 'more-clients'].flatMap((name) => {
    const manifest = readFileSync(new URL(`../fixtures/${name}/package.json`, import.meta.url), 'utf8')
    return Object.values(JSON.parse(manifest).dependencies)
  })
  expect(Object.values(TESTED).flat().sort()).toEqual(pinned.sort())
})
