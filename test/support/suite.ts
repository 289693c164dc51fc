/** A node:test file of 120 tests. `failing` maps a test's number to the wrong value that it gets. */
export function suiteSource(failing: Record<number, number>) {
  return `import assert from 'node:assert/strict'
import { test } from 'node:test'
const failing = ${JSON.stringify(failing)}
for (let n = 0; n < 120; n++) test('invoice ' + n + ' adds up', () => assert.equal(failing[n] ?? 1000 + n, 1000 + n))
`
}
