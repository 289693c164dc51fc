// The words of the command that `winnow run` and `winnow explain` are given.
import { existsSync, readFileSync } from 'node:fs'
import { quote } from '../../base/quote.js'

/** Tells Winnow's own flags from the command that follows them. That starts after `--`, or at the first plain word. */
export function splitAtCommand(args: string[]): { own: string[]; words: string[] } {
  const boundary = args.findIndex((arg) => arg === '--' || !arg.startsWith('-'))
  if (boundary < 0) return { own: args, words: [] }
  return { own: args.slice(0, boundary), words: args.slice(args[boundary] === '--' ? boundary + 1 : boundary) }
}

/** Whether Node has put U+FFFD in place of bytes that are not UTF-8, or the text had that character anyway. */
const isGarbled = (text = ''): boolean => text.includes('\uFFFD')

/** A word for `sh`, from a string that has one character for each byte. */
function spelled(bytes: string): string {
  const octal = (run: string): string => run.replace(/./gs, (byte) => `\\${byte.charCodeAt(0).toString(8)}`)
  return quote(bytes).replace(/[\x80-\xff]+/g, (run) => `'"$(printf '${octal(run)}')"'`)
}

/**
 * What to start for `words`, the last of this process's arguments. Node cannot pass on an argument or a variable that
 * is not UTF-8, such as a file's name in Latin-1. Linux still has the bytes, so a shell is asked to put them back.
 */
export function withExactBytes(words: string[]): string[] {
  const names = Object.keys(process.env).filter((name) => isGarbled(process.env[name]) && /^[a-z_]\w*$/i.test(name))
  if ((names.length === 0 && !words.some(isGarbled)) || !existsSync('/proc/self/cmdline')) return words
  const listIn = (file: string): string[] => readFileSync(`/proc/self/${file}`, 'latin1').split('\0').slice(0, -1)
  const variables = listIn('environ').filter((entry) => names.includes(entry.split('=')[0]!))
  const exact = listIn('cmdline').slice(-words.length)
  const line = words.map((word, at) => (isGarbled(word) ? spelled(exact[at]!) : `"\${${at + 1}}"`)).join(' ')
  return [
    '/bin/sh',
    '-c',
    `${variables.map((entry) => `export ${spelled(entry)}; `).join('')}exec ${line}`,
    'winnow run',
    ...words,
  ]
}
