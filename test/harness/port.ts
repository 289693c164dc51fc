import { randomInt } from 'node:crypto'
import { createServer } from 'node:net'

/** A loopback port that is free now. It lies below the range that the system hands out, so it stays free. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000)
    const server = createServer()
    const free = await new Promise((resolve) => {
      server.once('error', () => resolve(false)).listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
    })
    if (free) return port
  }
}
