import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, it, vi } from 'vitest'
import { rustSyntax } from '../../../src/search/pattern/rust-syntax.js'

// Found by the soak: each of these kept 500 KB of the parser's WASM memory for good.
it('holds no memory for patterns that it has parsed', async () => {
  setFlagsFromString('--expose-gc')
  const collectGarbage = runInNewContext('gc')
  const before = process.memoryUsage().external
  for (let index = 0; index < 200; index++) rustSyntax(`class \\w+Error extends|absent_${index}`)
  await vi.waitFor(() => {
    collectGarbage()
    expect(process.memoryUsage().external - before).toBeLessThan(40 << 20)
  }, 10_000)
})
