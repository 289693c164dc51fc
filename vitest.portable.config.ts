import { mergeConfig } from 'vitest/config'
import everything from './vitest.config.js'

/** The tests that need no real host, no sshd and no POSIX shell. */
export default mergeConfig(everything, {
  test: {
    exclude: [
      'test/faults/**',
      'test/gateway/**',
      'test/hosts/{dsh,pi,mcp,just-bash}/**',
      'test/hosts/{contract,say-once}.test.ts',
      'test/search/{remote,virtual,workspaces}/**',
      'test/cli/{install-dsh,find-ls}.test.ts',
      'test/tools/pi-parity.test.ts',
      'test/docs/examples.test.ts',
    ],
  },
})
