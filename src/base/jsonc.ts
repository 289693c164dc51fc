import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'

function locate(text: string, { error, offset }: ParseError): string {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/)
  const what = printParseErrorCode(error).replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}: ${what.toLowerCase()}`
}

/** Reads JSON with comments and trailing commas: the value, as far as it can be made out, and where the first syntax error is. */
export function parseJsonc(text: string): { value: unknown; fault?: string } {
  const errors: ParseError[] = []
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
    return { value, fault: errors[0] && locate(text, errors[0]) }
  } catch {
    return { value: undefined, fault: 'it is nested too deeply' } // The parser recurses, and throws for nothing else.
  }
}
