import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { ROOT } from '../../scripts/paths.js'
import * as library from '../../src/index.js'
import { winnow } from '../support/cli.js'
import { blocksIn, PAGES, proseOf, readPage } from '../support/docs.js'

const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1])
const sourceIn = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(ROOT, folder, file)))
    .flatMap((file) => (file.endsWith('.ts') ? readFileSync(file, 'utf8') : []))
    .join('\n')
const linksOf = (page) => all(proseOf(page), /(?:\]\(|src=")(?!https?:)([^)"]+)/g)
const anchorsOf = (page) =>
  all(proseOf(page), /^#+ (.*)/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

it('every link leads to a file and a heading, and the README links every page', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page).flatMap((link) => {
      const [path, anchor] = link.split('#')
      const target = path ? posix.join(posix.dirname(page), path) : page
      const found = existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
      return found ? [] : `${page}: ${link}`
    }),
  )
  expect(broken).toEqual([])
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES.slice(1)))
})

it('every file and benchmark that a page names exists', () => {
  const paths = PAGES.flatMap((page) => [
    ...all(readPage(page), /(?:`|npx tsx |npx vitest run )((?:src|test|bench|scripts)\/[\w./-]*[a-z])(?=[` \n])/g),
    ...all(readPage(page), /npm run bench -- ([a-z]\w+)/g).map((name) => `bench/${name}.ts`),
  ])
  expect(paths.length).toBeGreaterThan(10)
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([])
})

describe('the commands', () => {
  const flagsIn = (text) => [...new Set(all(text, /(?<![\w-])(--[a-z][a-z-]*)/g))]
  const helps = new Map()

  beforeAll(async () => {
    const { stdout } = await winnow(['--help'])
    for (const name of all(stdout, /^ {2}([a-z]+) /gm))
      helps.set(name, (await import(`../../src/cli/commands/${name}.ts`)).help)
  })

  it('each have one row in docs/cli.md, with the flags of their help and no others', () => {
    expect(helps.size).toBeGreaterThan(20)
    for (const [name, help] of helps) {
      const rows = all(proseOf('docs/cli.md'), RegExp(`^\\| \`${name}[ \`].*\\|(.*)\\|$`, 'gm'))
      const section = proseOf('docs/cli.md')
        .split(/^## /m)
        .find((text) => text.startsWith(`${name}\n`))
      const listed = rows.map((row) => flagsIn(row.includes('Below') ? section : row).sort())
      const flags = all(help, /^ +(?:-., +)?(--[a-z][a-z-]*)/gm).filter((flag) => flag !== '--json')
      expect(listed, name).toEqual([flags.sort()])
    }
  })

  it('take --json, but for those that docs/cli.md names', () => {
    const without = [...helps].flatMap(([name, help]) => (help.includes('--json') ? [] : name))
    expect(without).toEqual(all(/All commands but(.*?)take `--json`/s.exec(proseOf('docs/cli.md'))[1], /`(\w+)`/g))
  })

  it('that the prose names exist, with the flags that it gives them', () => {
    const uses = PAGES.flatMap((page) => all(proseOf(page), /`winnow ([a-z]+(?: [^`]*)?)`/g))
    const isKnown = (use, help) => help && flagsIn(use).every((flag) => help.includes(flag))
    expect(uses.length).toBeGreaterThan(30)
    expect(uses.filter((use) => !isKnown(use, helps.get(use.split(' ')[0].replace(/:.*/, ''))))).toEqual([])
  })
})

it('docs/library.md names every export, types included', () => {
  const exportsOf = (file) => {
    const source = readPage(file)
    return [
      ...all(source, /^export (?:async )?(?:function|interface|class|const|type) (\w+)/gm),
      ...all(source, /^export (?:type )?\{([^}]*)\}/gm).flatMap((names) => all(names, /(\w+)\s*(?:,|$)/g)),
      ...all(source, /^export (?:type )?\* from '(.*)\.js'/gm).flatMap((path) =>
        exportsOf(posix.join(posix.dirname(file), `${path}.ts`)),
      ),
    ]
  }
  const names = exportsOf('src/index.ts')
  const page = proseOf('docs/library.md')
  expect(names).toEqual(expect.arrayContaining([...Object.keys(library), 'GrepQuery']))
  expect(names.filter((name) => !RegExp(`(?:\`|^## )${name}\\b`, 'm').test(page))).toEqual([])
})

it('every page that the source cites exists', () => {
  const cited = all(sourceIn('src', 'bench', 'scripts'), /(?:\/\/|\*|describes|see) .*?\b(docs\/[a-z-]+\.md)/g)
  expect(cited.length).toBeGreaterThan(3)
  expect(cited.filter((page) => !PAGES.includes(page))).toEqual([])
})

it('every warning that the troubleshooting page quotes is in the source', () => {
  const source = sourceIn('src')
  const quoted = all(
    proseOf('docs/troubleshooting.md')
      .split(/^## /m)
      .find((section) => section.startsWith('Warnings')),
    /`((?!winnow |npm )\w[\w,]*(?: [\w,]+){3,})`/g,
  )
  expect(quoted.length).toBeGreaterThan(5)
  expect(quoted.filter((message) => !source.includes(message))).toEqual([])
})

it('the Chinese README has the code, links and figures of the English one', () => {
  const [english, chinese] = ['README.md', 'README.zh.md'].map((readme) => ({
    code: blocksIn('sh', 'js', 'text').flatMap(({ page, code }) =>
      page === readme ? code.replace(/ +# .*/g, '') : [],
    ),
    links: linksOf(readme).slice(1),
    figures: proseOf(readme)
      .match(/\d+(?:[.,]\d+)*/g)
      .sort(),
  }))
  expect(chinese).toEqual(english)
})
