import { defineConfig } from 'vitest/config'
import everything from './vitest.config.js'

/** The tests that start no real host, server or browser. They use `dist` as it stands. */
export default defineConfig({
  test: {
    ...everything.test,
    globalSetup: [],
    include: [
      'test/{base,catalog,commands,condense,config,conversation,memory,rewrite,store,tokens,tools}/**/*.test.ts',
      'test/search/{pattern,select}/**/*.test.ts',
      'test/hosts/library.test.ts',
    ],
    exclude: ['test/tools/pi-parity.test.ts'],
  },
})
