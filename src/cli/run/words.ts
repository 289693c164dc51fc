/** Tells Winnow's own flags from the command that follows them. That starts after `--`, or at the first plain word. */
export function splitAtCommand(args: string[]): { own: string[]; words: string[] } {
  const boundary = args.findIndex((arg) => arg === '--' || !arg.startsWith('-'))
  if (boundary < 0) return { own: args, words: [] }
  return { own: args.slice(0, boundary), words: args.slice(args[boundary] === '--' ? boundary + 1 : boundary) }
}
