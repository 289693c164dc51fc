import { expect, it } from 'vitest'
import { createSearchTools, openWorkspace } from '../../src/index.js'
import { tempDir } from '../support/files.js'

const root = tempDir({
  'a.ts': `import { hit } from './b'
export class Store {
  size = hit

  async open(
    path: string,
  ): Promise<void> {
    if (path) {
      hit()
    } else {
      hit()
    }
  }
}
`,
  'b.py': 'class A:\r\n    def run(self):\r\n        hit()\r\n\r\n        return 1\r\n\r\n    other = 2\r\n',
  'c.c': 'static int\nzero;\nint main(void)\n{\n#ifdef A\n\thit();\n#endif\nout:\n\treturn 0;\n}\nint after;\n',
  'd.txt': 'many\n'.repeat(11),
})

it('names the function or class around each of a few hits, if that is asked for', async () => {
  const workspace = await openWorkspace({ root, index: false })
  const grep = async (pattern, options) => (await createSearchTools(workspace, options)[0].execute({ pattern })).text
  expect((await grep('hit', { enclosing: true })).split('\n').at(-1)).toBe(
    'Enclosing: a.ts: Store 2-14, open 5-13; b.py: run 2-5; c.c: main 3-10',
  )
  expect(await grep('hit|many', { enclosing: true })).not.toContain('Enclosing')
  expect(await grep('hit')).not.toContain('Enclosing')
  await workspace.close()
})
