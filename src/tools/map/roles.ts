/** What a file is to its project. A lower number is more likely to be what a search was for. */
export const Role = { source: 0, test: 1, docs: 2, data: 3, generated: 4, vendored: 5 } as const

const inFolder = (names: string): string => `(^|/)(${names})/`
const endsIn = (extensions: string): string => `\\.(${extensions})$`
const anyOf = (...shapes: string[]): RegExp => new RegExp(shapes.join('|'), 'i')

/** The first that fits counts, so a test of a vendored package is vendored. */
const SHAPES: [role: number, shape: RegExp][] = [
  [
    Role.vendored,
    anyOf(
      inFolder('node_modules|bower_components|vendor(ed|s)?|(third|3rd)[_-]?party|extern(al)?|deps|pods'),
      inFolder('(site|dist)-packages|\\.?venv|\\.yarn|\\.pnpm(-store)?'),
    ),
  ],
  [
    Role.generated,
    anyOf(
      '^(build|out|target|obj)/',
      inFolder('dist|coverage|gen|_*generated_*|__snapshots__|__pycache__|\\.(next|nuxt|cache|turbo|tox|gradle)'),
      inFolder('build/(lib|classes|static|generated|intermediates)|target/(debug|release|classes)'),
      '[._-](min|bundle|generated|gen|pb|pb2|pb2_grpc)\\.\\w+$|\\.g\\.(dart|cs)$|(^|/)zz_generated',
      endsIn('map|snap|lock|pyc|tsbuildinfo'),
      '(-lock\\.(json|yaml)|(^|/)go\\.sum)$',
    ),
  ],
  [
    Role.test,
    anyOf(
      inFolder('_*tests?_*|[^/]+[._-]tests?|testing|testdata|specs?|e2e|_*fixtures?_*|_*mocks?_*|bench(es|marks?)?'),
      '[._-](tests?|spec|stories|e2e)\\.\\w+$|(^|/)(test[_-][^/]*|conftest\\.py|tests?\\.\\w+)$',
    ),
  ],
  [Role.test, /[a-z](Tests?|Spec)\.\w+$/],
  [
    Role.docs,
    anyOf(
      inFolder('docs?|documentation|examples?|samples?'),
      endsIn('mdx?|markdown|rst|adoc|txt|org|tex'),
      '(^|/)(readme|changelog|changes|license|notice|authors)$',
    ),
  ],
  [Role.data, anyOf(endsIn('json[lc5]?|ndjson|ya?ml|xml|[ct]sv|log|svg|pot?|patch|diff|png|jpe?g|gif|ico|woff2?'))],
]

/** Judges by the path alone, which should start below the folder that was searched. */
export function roleOf(path: string): number {
  return SHAPES.find(([, shape]) => shape.test(path))?.[0] ?? Role.source
}
