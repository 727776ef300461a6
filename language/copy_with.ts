/**
 * The same as `{ ...base, ...changes }`, for code that runs often. Node 20 gives each result of such a spread a hidden
 * class of its own, which slows every later use of it.
 */
export function copyWith<Data extends object>(base: Data, changes: NoInfer<Partial<Data>>): Data {
  return Object.assign({}, base, changes);
}
