/** Remembers the last `capacity` results by key. Failures are not remembered. */
export class Memo<Value> {
  private readonly values = new Map<string, Value>()

  constructor(private readonly capacity: number) {}

  get(key: string, compute: () => Value): Value {
    const value = this.values.get(key) ?? compute()
    this.values.delete(key)
    this.values.set(key, value)
    if (this.values.size > this.capacity) this.values.delete(this.values.keys().next().value!)
    return value
  }
}
