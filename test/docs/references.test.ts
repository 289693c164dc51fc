import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, it } from 'vitest'
import { ROOT } from '../../scripts/paths.js'
import { winnow } from '../support/cli.js'
import { blocksIn, PAGES, proseOf, readPage } from '../support/docs.js'

const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1])
const linksOf = (page) => all(proseOf(page), /\]\((?!https?:)([^)]+)\)/g)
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
    ...all(readPage(page), /(?:`|npx tsx |npx vitest run )((?:test|bench|scripts)\/[\w./-]*[a-z])(?=[` \n])/g),
    ...all(readPage(page), /npm run bench -- ([a-z]\w+)/g).map((name) => `bench/${name}.ts`),
  ])
  expect(paths.length).toBeGreaterThan(30)
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([])
})

it('every command in the prose exists, and its help has the options that it is given', async () => {
  const uses = PAGES.flatMap((page) => all(proseOf(page), /`winnow ([a-z]+(?: [^`]*)?)`/g))
  const commands = [...new Set(uses.map((use) => use.split(' ')[0]))]
  expect(commands.length).toBeGreaterThan(10)
  for (const command of commands) {
    const { exitCode, stdout } = await winnow([command, '--help'])
    const options = uses.filter((use) => use.split(' ')[0] === command).flatMap((use) => all(use, / (--[a-z-]+)/g))
    expect([exitCode, options.filter((option) => !stdout.includes(option))], command).toEqual([0, []])
  }
})

it('every warning that the troubleshooting page quotes is in the source', () => {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((file) => file.endsWith('.ts'))
  const source = files.map((file) => readFileSync(join(ROOT, 'src', file), 'utf8')).join()
  const quoted = all(
    proseOf('docs/troubleshooting.md').split('## Output')[1],
    /`((?!winnow |npm )\w[\w,]*(?: [\w,]+){3,})`/g,
  )
  expect(quoted.length).toBeGreaterThan(8)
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
