import { recallPage } from '../../src/tools/recall/page.js'
import type { LimitCase } from '../limits.js'

export default [
  {
    name: 'An original that recall greps',
    unit: 'lines',
    usual: 100_000,
    prepare(size) {
      const original = Buffer.from('INFO served /api/orders in 12 ms\n'.repeat(size))
      return () => recallPage(original, { grep: 'error|fail\\w+' })
    },
  },
] satisfies LimitCase[]
