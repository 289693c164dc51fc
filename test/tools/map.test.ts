import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { afterAll, describe, expect, it } from 'vitest'
import { createSearchTools, openWorkspace } from '../../src/index.js'
import { definitionIn } from '../../src/tools/files/definitions.js'
import { Role, roleOf } from '../../src/tools/map/roles.js'
import { tempDir } from '../support/files.js'

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)))
const uses = (count) => 'check(openStore(options))\n'.repeat(count)
const root = tempDir({
  ...many(1100, (i) => [`dist/chunks/${i}.js`, `function openStore() {}\n${uses(2)}`]),
  ...many(40, (i) => [`docs/${i}.md`, uses(5)]),
  ...many(30, (i) => [`packages/p${i % 3}/test/${i}.test.ts`, uses(20)]),
  ...many(5, (i) => [`packages/p0/src/${i}.ts`, `import { openStore } from './z'\n${uses(4)}`]),
  'packages/p2/src/z.ts': `${uses(50)}export async function openStore(options) {\n`,
  'packages/p2/src/long.ts': `${'x = 1; '.repeat(40)}openStore(); ${'y = 2; '.repeat(20)}\n`,
  'README.md': uses(1),
  'a flood/[1].log': 'flood\n'.repeat(100_001),
  'z [x]/real.py': 'def flood():\n',
})
const workspace = await openWorkspace({ root, index: false })
afterAll(() => workspace.close())
const [grep, find] = createSearchTools(workspace)

describe('a grep with more hits than a page', () => {
  it('gives the counts, then definitions, then the source before all else', async () => {
    const { text, details } = await grep.execute({ pattern: 'openStore' })
    expect(countTokens(text)).toBeLessThan(3000)
    expect(details).toEqual({ matchLimitReached: 100 })
    expect(text).toMatch(
      /^Found \d+ of 4178 matches\nThe 4178 matches lie in 1178 files: packages\/p2\/src\/z.ts \(51\)/,
    )
    expect(text).toContain(`By folder:
dist/ 3300 (chunks/ 3300)
packages/ 677 (p2/ 252, p0/ 225, p1/ 200)
docs/ 200
./ 1

Definitions:
packages/p2/src/z.ts (51)
51: export async function openStore(options) {
dist/chunks/0.js (3)
`)
    const files = text.split('Best matches')[1].match(/^\S+(?= \(\d+\)$)/gm)
    expect(files.slice(0, 8).map(roleOf)).toEqual([...Array(7).fill(Role.source), Role.test])
    expect(text).toMatch(/^packages\/p0\/src\/0.ts \(5\)\n2: check.*\n3: .*\n4: .*\npackages/m)
    expect(text).toMatch(/^1: ….*openStore\(\).*…$/m)
  })

  it('lists in path order when the model asks for more, and keeps to a lower limit', async () => {
    expect((await grep.execute({ pattern: 'openStore', limit: 101 })).text).toMatch(/^README.md:1: check/)
    expect((await grep.execute({ pattern: 'openStore', limit: 1, context: 2 })).text).toMatch(
      /Definitions:\n.*\n51: export.*\n\n\[Narrow with path, glob or pattern, or use limit=1000 .* Context is left out.\]$/,
    )
  })

  it('finds the definition behind more hits than it fetches', async () => {
    expect((await grep.execute({ pattern: 'flood' })).text).toContain(
      'Definitions:\nz [x]/real.py (1)\n1: def flood():',
    )
  })
})

it('a find with more results than a page gives the counts, then the source', async () => {
  const { text } = await find.execute({ pattern: '*.{js,ts}' })
  expect(text).toMatch(
    /^Found \d+ of 1137 paths\nBy folder:\ndist\/ 1100 .*\npackages\/ 37 .*\n\n.*\npackages\/p0\/src\/0.ts\n/,
  )
  expect(countTokens(text)).toBeLessThan(3000)
  expect((await find.execute({ pattern: '*.{js,ts}', limit: 2000 })).text.split('\n')).toHaveLength(1137)
})

it.each([
  'export default async function* name<T>(a) {',
  'export const name: Handler = make()',
  '  const name = async (a, b): Promise<void> => {',
  '  private async name(a: string): Promise<void> {',
  'export type name = string',
  'class name extends Base {',
  '    async def name(self):',
  'func (s *Server) name(ctx context.Context) error {',
  'type name struct {',
  'pub(crate) fn name<T>(a: T) -> T {',
  'static inline struct page *name(int order)',
  'void Outer::name(int a) const {',
  '    public static List<String> name(int a) {',
  '#define name(a) (a)',
  '  def self.name?',
  '  async name(',
])('sees the definition in %j', (line) => {
  expect(definitionIn(line)).toEqual({ name: 'name', at: line.indexOf('name') })
})

it.each([
  '  const name = other(a)',
  "const name = require('name')",
  '  type name,',
  '\tstruct name *next;',
  'int name(int a);',
  '  return name(a,',
  '  if (name(a)) {',
  "  name('works', function () {",
  '  } else if (name) {',
  'new name(a)',
  '\tlist_for_each_entry(name, head) {',
])('sees none in %j', (line) => {
  expect(definitionIn(line)).toBeUndefined()
})

it.each([
  ['source', 'src/latest.ts src/build/plan.ts lib/contest.py Makefile'],
  ['test', 'a/test/b.ts a.spec.tsx a_test.go test_a.py src/FooTest.java __tests__/a.js'],
  ['docs', 'README.md docs/a.html examples/a.ts'],
  ['generated', 'build/a.js a/dist/b.js a.min.js a.pb.go package-lock.json Cargo.lock'],
  ['vendored', 'node_modules/a/test/b.js third_party/a.c .venv/lib/a.py'],
])('knows %s files', (role, paths) => {
  for (const path of paths.split(' ')) expect([path, roleOf(path)]).toEqual([path, Role[role]])
})
