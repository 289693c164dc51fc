import { readdirSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/

/** The licence of every package that has a file among the bundle's `inputs`. */
export function licenceNotices(root: string, inputs: string[]): string {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []))
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(resolve(root, folder, 'package.json'), 'utf8'))
    const file = readdirSync(resolve(root, folder)).find((entry) => /^licen[cs]e/i.test(entry))
    return `${name} ${version} (${license})\n\n${file ? readFileSync(resolve(root, folder, file), 'utf8').trim() : ''}`
  })
  return `${['Winnow bundles these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n`)}\n`
}
