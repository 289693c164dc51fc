import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/build.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Generous, because many tests start a real host. No test measures speed.
    testTimeout: 180_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
})
