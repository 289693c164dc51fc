import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/paths.js'

export const PAGES = [
  'README.md',
  'README.zh.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]
const FENCED = /^```(\w*)\n(.*?)^```$/gms

export const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8').replaceAll('\r\n', '\n')

export const proseOf = (page: string) => readPage(page).replace(FENCED, '')

/** The manual's code blocks in these languages. `name` is `page:line`. */
export function blocksIn(...languages: string[]) {
  return PAGES.flatMap((page) => {
    const text = readPage(page)
    return [...text.matchAll(FENCED)]
      .filter(([, language]) => languages.includes(language))
      .map(({ 0: whole, 1: language, 2: code, index }) => {
        const lineAt = (offset: number) => text.slice(0, offset).split('\n').length
        return {
          page,
          language,
          code,
          name: `${page}:${lineAt(index)}`,
          line: lineAt(index),
          endLine: lineAt(index + whole.length),
        }
      })
  })
}
