/** Lines about something that the command names, such as the package in `apt-get install jq`. */
import { ends } from '../collections.js'
import { isOpen, keep, type Recogniser } from '../line.js'

const NAME = /^['"]?(@?[a-z][\w./+-]{1,60}?)(?:[=@<>~][^\s/]*)?['"]?$/i
const MAX_NAMES = 12
/** A word on more lines than this is the subject of the whole output, and picks out nothing. */
const MAX_MENTIONS = 8

export const recogniseMentions: Recogniser = (lines, { command }) => {
  for (const name of namesIn(command)) {
    const word = new RegExp(`(?<![\\w.-])${name.replace(/[.+]/g, '\\$&')}(?![a-z\\d]|[-_.][a-z])`, 'i')
    const found = lines.filter((line) => isOpen(line) && word.test(line.text))
    if (found.length <= MAX_MENTIONS) ends(found, 1, 2).forEach(keep)
  }
}

function namesIn(command: string): string[] {
  const operands = command.split(/[;&|\n]+/, MAX_NAMES).flatMap((part) => part.trim().split(/\s+/, 40).slice(1))
  return [...new Set(operands.flatMap((word) => NAME.exec(word)?.[1] ?? []))].slice(0, MAX_NAMES)
}
