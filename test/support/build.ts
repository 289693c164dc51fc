import { bundle } from '../../scripts/bundle.js'

/** Workers, the WASM kernel and the command line run from `dist`, so every test run starts from a fresh bundle. */
export default bundle
