// Pi's loader supplies its own package by compiling each file that imports it. So this file is all that does, and the
// rest is imported at run time, which Node does by itself.
import * as piPackage from '@earendil-works/pi-coding-agent'
import type { ExtensionApi } from './api.js'

export default async function winnow(pi: ExtensionApi): Promise<void> {
  const { mount } = await import('./mount.js')
  mount(pi, piPackage)
}
