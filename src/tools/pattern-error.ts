/** The engine's message for a bad pattern, for a tool that has no switch for literal search. */
export function withoutLiteralAdvice(message: string): string {
  return message.replace(/,? or search for the text as a literal \(-F\)/, '')
}
