// Reads the allow and deny lists from `config.json`. The usual loader skips what it cannot read, and a deny list that
// is skipped denies nothing, so this one throws instead.

import { visit } from 'jsonc-parser'
import * as z from 'zod/mini'
import { errorMessage } from '../base/text.js'
import { configPath, mayMention, type ParsedFile, parseConfigFile } from '../config/file.js'
import { isTree, tidy } from '../config/layers.js'
import { mcpLists, mcpSettings } from '../config/sections/mcp.js'

const listsSchema = z.object(mcpLists)
const ABOUT_LISTS = /mcp|deny|allow/i

type Lists = z.output<typeof listsSchema>

/** The path of each key that an object has twice. JSON keeps only the last, and the first may have been a deny list. */
export function repeatedKeys(text: string): string[][] {
  const open: Set<string>[] = []
  const repeated: string[][] = []
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, _line, _column, parents) {
      if (open.at(-1)?.has(key)) repeated.push([...parents().map(String), key])
      open.at(-1)?.add(key)
    },
  })
  return repeated
}

function sectionOf(file: ParsedFile): unknown {
  if (!mayMention(file, ABOUT_LISTS)) return {}
  const { text, value = {}, fault } = file
  if (fault) throw new Error(fault)
  if (!isTree(value)) throw new Error('it must hold an object')
  const stray = Object.keys(value).find((key) => key !== 'mcp' && ABOUT_LISTS.test(key))
  if (stray) throw new Error(`"${stray}" is not a setting; the lists belong in the "mcp" object`)
  const repeated = repeatedKeys(text).find(([section]) => section === 'mcp')
  if (repeated) throw new Error(`"${repeated.join('.')}" is given twice`)
  return tidy(value.mcp ?? {})
}

function listsIn(section: unknown): Lists {
  if (!isTree(section)) throw new Error('"mcp" must be an object')
  const unknown = Object.keys(section).find((key) => !Object.hasOwn(mcpSettings.shape, key))
  if (unknown) throw new Error(`"mcp.${unknown}" is not a setting; the lists are ${Object.keys(mcpLists).join(', ')}`)
  const { data, error } = listsSchema.safeParse(section)
  if (error) throw new Error(`"mcp.${String(error.issues[0]?.path[0])}" must be a list of patterns`)
  return data
}

/** The lists as they stand now. Throws if any of them may have been lost. */
export function readLists(home: string): Lists {
  const path = configPath(home)
  try {
    return listsIn(sectionOf(parseConfigFile(path)))
  } catch (cause) {
    const what = `Winnow's allow and deny lists cannot be read, so nothing that they guard is served. ${path}`
    throw new Error(`${what}: ${errorMessage(cause)}. Ask the user to correct it; no restart is needed.`, { cause })
  }
}
